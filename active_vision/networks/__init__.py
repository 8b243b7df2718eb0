"""Optional frozen networks: a source of local descriptors, and embeddings as the last stages."""

from pathlib import Path

from active_vision.memory import default_path

RECOMMENDED = "timm/mobilenetv3_small_100.lamb_in1k"


def default_file() -> Path:
    """Where `active-vision model add` puts the recommended network, for every node and command."""
    return default_path().with_name("network.onnx")


def installed(profile: str = "default") -> list[Path]:
    """That file as the `models` of a `Recognizer`, if it is there and the profile takes it."""
    return [default_file()] if profile == "default" and default_file().exists() else []
