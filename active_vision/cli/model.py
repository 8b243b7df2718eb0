"""`active-vision model add`"""

from __future__ import annotations

import re
import tempfile
from argparse import Namespace
from pathlib import Path

from active_vision.cli.report import Report
from active_vision.networks import RECOMMENDED, default_file

SUPPORTED = re.compile(r"(timm/|facebook/dinov2-)\w[\w.-]*")
IN_USE = "every command uses it from now on, and the nodes from their next start"


def run(arguments: Namespace) -> Report:
    name = arguments.name or RECOMMENDED
    if not SUPPORTED.fullmatch(name):
        raise ValueError(
            f"cannot convert {name!r}: name a timm model or a DINOv2 one, such as "
            "facebook/dinov2-small, or none for the recommended network"
        )
    usual = default_file().with_name(f"{name.split('/')[1]}.onnx")
    file = arguments.output or (usual if arguments.name else default_file())
    if file.exists():
        raise OSError(f"{file} exists already: delete it, or give another --output")
    graph = _converted(name)
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(
        dir=file.parent
    ) as folder:  # half a file would stop every node
        Path(folder, file.name).write_bytes(graph)
        Path(folder, file.name).replace(file)
    use = IN_USE if file == default_file() else "use it with --model"
    return Report({"model": name, "file": str(file)}, f"wrote {file}; {use}")


def _converted(name: str) -> bytes:
    try:
        if name == RECOMMENDED:
            from active_vision.networks.mobilenet import convert

            return convert()
        from active_vision.networks.export import export

        return export(name)
    except ImportError as error:
        remedy = "see docs/platforms.md" if name == RECOMMENDED else 'pip install ".[export]"'
        raise OSError(f"converting needs {error.name}: {remedy}") from None
    except Exception as error:  # the hub's and PyTorch's errors have no narrower base
        raise OSError(f"cannot convert {name}: {' '.join(str(error).split())[:300]}") from None
