"""A detector that matches DINOv2's patch tokens: NBNN and Hough voting, with exact neighbours."""

from collections.abc import Sequence

import cv2
import numpy as np
import onnx
import onnxruntime

from active_vision import images
from active_vision.datasets.samples import Sample
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.results import Detection
from benchmarks.bench import examples, progress
from benchmarks.caching import cached
from benchmarks.peers.networks import DINO, file

PATCH, GRID = 14, 16  # pixels a side, and patches a side of the exported position embedding
MEAN, STD = np.float32([0.485, 0.456, 0.406]), np.float32([0.229, 0.224, 0.225])
LONGEST_SIDE = 644
TAUGHT_SIZES = (56, 98)  # pixels, that a taught box is brought to
REACH, MOST_PEAKS = 0.3, 20  # of agreement, in sizes


class Tokens:
    """The whole-crop file, made to give the patch tokens of an image of any size."""

    def __init__(self) -> None:
        graph = onnx.load(file(DINO))
        self._positions = _open_up(graph)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        self._session = onnxruntime.InferenceSession(graph.SerializeToString(), options)

    def __call__(self, image: Array, zoom: float) -> tuple[Array, Array]:
        """The centres (n, 2) of the patches, in the image's pixels, and their unit tokens."""
        columns, rows = (max(round(side * zoom / PATCH), 2) for side in image.shape[1::-1])
        rgb = images.resized(image, columns * PATCH, rows * PATCH)[..., ::-1] / np.float32(255)
        grid = self._positions[0, 1:].reshape(GRID, GRID, -1)
        stretched = cv2.resize(grid, (columns, rows)).reshape(rows * columns, -1)
        given = {
            "pixels": ((rgb - MEAN) / STD).transpose(2, 0, 1)[None],
            "positions": np.vstack([self._positions[0, :1], stretched])[None],
        }
        tokens = self._session.run(None, given)[0][0, 1:]
        cells = np.dstack(np.meshgrid(range(columns), range(rows))).reshape(-1, 2) + 0.5
        centres = cells / (columns, rows) * image.shape[1::-1]
        return centres, tokens / np.linalg.norm(tokens, axis=1, keepdims=True)


def _open_up(model: onnx.ModelProto) -> Array:
    """Make the position embedding an input, and the last layer's tokens the output."""
    graph, make, floats = model.graph, onnx.helper.make_tensor_value_info, onnx.TensorProto.FLOAT
    held = [(each.name, each) for each in graph.initializer]
    held += [
        (each.output[0], each.attribute[0].t) for each in graph.node if each.op_type == "Constant"
    ]
    name, positions = next(each for each in held if list(each[1].dims[:2]) == [1, 1 + GRID**2])
    for node in graph.node:
        node.input[:] = ["positions" if each == name else each for each in node.input]
    last = [node for node in graph.node if node.op_type == "LayerNormalization"][-1]
    del graph.input[:], graph.output[:], graph.value_info[:]
    graph.input.extend(make(each, floats, None) for each in ("pixels", "positions"))
    graph.output.append(make(last.output[0], floats, None))
    return onnx.numpy_helper.to_array(positions)


class Patches:
    def __init__(self, train: Sequence[Sample]) -> None:
        self._tokens, self._labels = Tokens(), sorted({sample.label for sample in train})
        taught = cached(("patches", train), lambda: self._teach(train))
        self._rows, self._classes, self._poses = map(np.concatenate, zip(*taught, strict=True))

    def _teach(self, train: Sequence[Sample]) -> list[tuple[Array, Array, Array]]:
        """Tokens; their classes, -1 around the box; and the way to its centre, and its sides."""
        taught = []
        for label, image, box in examples(progress(train, "DINOv2")):
            box = Box.checked(box, image.shape)
            around = box.grown(2).intersection(Box.whole(image.shape))
            for size in TAUGHT_SIZES:
                centres, tokens = self._tokens(image[around.slices], size / box.size)
                offsets = box.centre - (centres + around[:2])
                apart = np.hypot(*(offsets / box[2:]).T)
                classes = np.where(apart < 0.5, self._labels.index(label), -1)
                poses = np.c_[offsets, np.tile(box[2:], (len(offsets), 1))] * size / box.size
                kept = (apart < 0.5) | ((apart > 0.8) & (np.arange(len(apart)) % 3 == 0))
                taught.append((tokens[kept], classes[kept], poses[kept]))
        return taught

    def find(self, image: Array) -> list[Detection]:
        """The peaks of the votes, best first. Their scores are not probabilities."""
        zoom = LONGEST_SIDE / max(image.shape)
        centres, tokens = self._tokens(image, zoom)
        cosines = tokens @ self._rows.T
        background = cosines[:, self._classes < 0].max(axis=1, initial=0)
        nearest = np.where(self._classes < 0, -1, cosines).argmax(axis=1)
        weights = np.maximum(cosines[np.arange(len(nearest)), nearest] - background, 0)
        classes, poses = self._classes[nearest], self._poses[nearest] / zoom
        places, sides = centres + poses[:, :2], poses[:, 2:]
        sizes = np.sqrt(sides.prod(axis=1))
        gaps = np.hypot(*(places[:, None] - places).T)
        agree = (gaps < REACH * sizes[:, None]) & (classes[:, None] == classes)
        found: list[Detection] = []
        for _ in range(MOST_PEAKS):
            scores = agree @ weights / (sizes * zoom / PATCH)
            if scores[seed := scores.argmax()] <= 0:
                break
            support = agree[seed] * weights
            box = Box.around(*np.average(np.c_[places, sides], 0, support))
            if all(box.overlap(other.box) < 0.3 for other in found):
                found.append(Detection(self._labels[classes[seed]], float(scores[seed]), box))
            weights = weights - support
        return found
