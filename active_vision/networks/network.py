"""An image-embedding file, run by ONNX Runtime."""

from __future__ import annotations

import base64
import hashlib
import importlib.util
import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from active_vision import images
from active_vision.cortex.projection import UNIT
from active_vision.images import Array
from active_vision.memory.view import Description, View
from active_vision.networks.maps import Maps

REMEDY = "make one with `active-vision model add`"


class Network:
    """A file from `active-vision model add`, on one thread.

    Raises OSError or ValueError, naming the file, if it is missing or unsuitable.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        file = Path(path).expanduser()
        if not file.is_file():
            raise OSError(f"there is no model file {file}: {REMEDY}")
        if not importlib.util.find_spec("onnxruntime"):
            raise OSError(
                f"the model {file} needs ONNX Runtime: docs/platforms.md says how to install it"
            )
        graph = file.read_bytes()
        digest = hashlib.sha256(graph).hexdigest()[:16]
        self.seconds = 0.0  # that an embedding has been taking
        self.maps: Maps | None = None  # only the recommended network has them
        try:
            self._session = _session(graph)
            metadata = self._session.get_modelmeta().custom_metadata_map
            self.side, mean, std = (json.loads(metadata[key]) for key in ("side", "mean", "std"))
            self._mean, self._std = 255 * np.array([mean, std], np.float32)[..., None, None]
            self._try_out()
            if "maps" in metadata:
                early = _session(base64.b64decode(metadata["maps"]))
                self.maps = Maps(lambda image: early.run(None, {"image": image})[0], digest)
        except KeyError as error:
            raise ValueError(
                f"{file} does not record its preprocessing ({error}): {REMEDY}"
            ) from None
        except Exception as error:  # ONNX Runtime's errors have no narrower base
            cause = " ".join(str(error).split())[:200]
            raise ValueError(
                f"{file} is not an image-embedding model ({cause}): {REMEDY}"
            ) from None
        self.size = len(graph)
        self.fingerprint = f"network-{digest}-1"
        self.worker = ThreadPoolExecutor(1, "network")

    def embed(self, image: Array) -> Array:
        """The unit embedding of a whole BGR or grey image: float32 (d,)."""
        start = time.thread_time()
        shrinking = min(image.shape[:2]) > 2 * self.side
        method = cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR
        square = images.bgr(cv2.resize(image, (self.side, self.side), interpolation=method))
        pixels = np.array(cv2.split(square)[::-1], np.float32)
        pixels -= self._mean
        pixels /= self._std
        (embedding,) = self._session.run(["embedding"], {"pixels": pixels[None]})[0]
        self.seconds += 0.5 * (time.thread_time() - start - self.seconds)
        return np.asarray(embedding / np.linalg.norm(embedding), np.float32)

    def signature(self, image: Array) -> Array:
        """The embedding as the memory keeps it: int8 (d,)."""
        return np.rint(self.embed(image) * UNIT).astype(np.int8)

    def describe(self, view: View) -> Description:
        return {self.fingerprint: self.signature(view.decoded()[view.box.slices])[None]}

    def _try_out(self) -> None:
        """Check what comes out, and learn how long that takes."""
        noise = np.random.default_rng(0).integers(0, 256, (4, 16, 16, 3), np.uint8)
        with np.errstate(all="ignore"):
            embeddings = np.array([self.embed(image) for image in noise])
        if embeddings.ndim != 2 or not 8 <= embeddings.shape[1] <= 4096:
            raise ValueError(f"it gives {embeddings.shape[1:]}, not 8 to 4096 numbers")
        if not np.ptp(embeddings, axis=0).max() > 0:
            raise ValueError("what it gives does not depend on the picture")


def _session(graph: bytes) -> Any:
    import onnxruntime  # slow, and optional on a robot

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    options.enable_mem_pattern = options.enable_cpu_mem_arena = False  # they keep what they take
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
