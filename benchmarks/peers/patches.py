"""A detector that matches DINOv2's patch tokens: exact NBNN, and connected components."""

from collections.abc import Iterator, Sequence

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
TAUGHT_SIZES = (70, 140)  # pixels, that a taught box is brought to
TWIN = 0.6  # the cosine from which a token of the surroundings may be of a taught object
MARGIN = 0.1  # over the surroundings, that a token needs


class Tokens:
    """The whole-crop file, made to give the patch tokens of an image of any size."""

    def __init__(self) -> None:
        graph = onnx.load(file(DINO))
        self._positions = _open_up(graph)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        self._session = onnxruntime.InferenceSession(graph.SerializeToString(), options)

    def __call__(self, image: Array, zoom: float) -> tuple[Array, Array]:
        """The patches' centres (rows, columns, 2), in the image's pixels, and their unit tokens."""
        columns, rows = (max(round(side * zoom / PATCH), 2) for side in image.shape[1::-1])
        rgb = images.resized(image, columns * PATCH, rows * PATCH)[..., ::-1] / np.float32(255)
        grid = self._positions[0, 1:].reshape(GRID, GRID, -1)
        stretched = cv2.resize(grid, (columns, rows)).reshape(rows * columns, -1)
        given = {
            "pixels": ((rgb - MEAN) / STD).transpose(2, 0, 1)[None],
            "positions": np.vstack([self._positions[0, :1], stretched])[None],
        }
        tokens = self._session.run(None, given)[0][0, 1:]
        cells = np.dstack(np.meshgrid(range(columns), range(rows))) + 0.5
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
        taught = cached(("tokens", TAUGHT_SIZES, train), lambda: list(self._teach(train)))
        rows, classes = map(np.concatenate, zip(*taught, strict=True))
        self._rows, self._classes, around = (
            rows[classes >= 0],
            classes[classes >= 0],
            rows[classes < 0],
        )
        self._around = around[(around @ self._rows.T).max(axis=1) < TWIN]

    def _teach(self, train: Sequence[Sample]) -> Iterator[tuple[Array, Array]]:
        """Tokens and their classes: of the ellipse in a box, and -1 for some outside it."""
        for label, image, box in examples(progress(train, "DINOv2")):
            box = Box.checked(box, image.shape)
            around = box.grown(1.8).intersection(Box.whole(image.shape))
            for size in TAUGHT_SIZES:
                centres, tokens = self._tokens(image[around.slices], size / box.size)
                apart = np.hypot(*((centres + around[:2] - box.centre) / box[2:]).reshape(-1, 2).T)
                kept = (apart < 0.45) | ((apart > 0.75) & (np.arange(len(apart)) % 3 == 0))
                yield tokens[kept], np.where(apart < 0.5, self._labels.index(label), -1)[kept]

    def find(self, image: Array) -> list[Detection]:
        """Regions whose patches match one class, best first. Their scores are not probabilities."""
        centres, tokens = self._tokens(image, LONGEST_SIDE / max(image.shape))
        cosines, shape = tokens @ self._rows.T, centres.shape[:2]
        best = cosines.max(axis=1)
        margins = (best - (tokens @ self._around.T).max(axis=1, initial=0)).reshape(shape)
        classes = np.where(
            margins > MARGIN, self._classes[cosines.argmax(axis=1)].reshape(shape), -1
        )
        found = []
        for k in np.unique(classes[classes >= 0]):
            count, regions, stats, _ = cv2.connectedComponentsWithStats(np.uint8(classes == k))
            for region in range(1, count):
                box = Box(*stats[region, :4].tolist()).scaled(image.shape[1] / shape[1])
                score = margins[regions == region].mean() * np.log1p(stats[region, 4])
                found.append(Detection(self._labels[k], float(score), box))
        return sorted(found, key=lambda each: -each.confidence)
