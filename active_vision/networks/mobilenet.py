"""The recommended network, MobileNetV3-small (Howard et al. 2019), as ONNX made without PyTorch.

The file is an embedding model, as `networks.export` describes. Its metadata holds a second, small
graph, `maps`: the early layers, from a BGR `image`, uint8 (1, h, w, 3), to (1, h/8, w/8, 72).
"""

from __future__ import annotations

import base64
import json
from typing import Any

import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

from active_vision.images import Array
from active_vision.networks import RECOMMENDED

SIDE, MEAN, STD = 224, (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
BLOCKS = (1, 2, 3, 2, 3)  # in each stage
HALVING = (0, 1, 2, 4)  # the stages whose first block has a stride of 2
FINE, COARSE = 1, 3  # the stages whose maps are local descriptors, at strides of 8 and 16
EPSILON = 1e-5  # of batch normalisation


def convert() -> bytes:
    """Download the weights, and return the file's contents."""
    weights = load_file(hf_hub_download(RECOMMENDED, "model.safetensors"))
    model, maps = _embedding(weights), _maps(weights).SerializeToString()
    recipe = {"source": RECOMMENDED, "side": SIDE, "mean": MEAN, "std": STD}
    metadata = {key: json.dumps(value) for key, value in recipe.items()}
    onnx.helper.set_model_props(model, metadata | {"maps": base64.b64encode(maps).decode()})
    return bytes(model.SerializeToString())


def _embedding(weights: dict[str, Array]) -> onnx.ModelProto:
    graph = _Graph(weights, local=False)
    last = graph.layer(graph.stages("pixels", len(BLOCKS))[-1], "blocks.5.0.conv", "blocks.5.0.bn1")
    pooled = graph.add("GlobalAveragePool", graph.add("HardSwish", last))
    graph.add("Flatten", graph.add("HardSwish", graph.biased(pooled, "conv_head")))
    return graph.model("pixels", onnx.TensorProto.FLOAT, ["n", 3, SIDE, SIDE], "embedding")


def _maps(weights: dict[str, Array]) -> onnx.ModelProto:
    mean, std = 255 * np.array([MEAN, STD], np.float32)[:, ::-1, None, None]
    stem = {"conv_stem.weight": weights["conv_stem.weight"][:, ::-1] / std}
    graph = _Graph(weights | stem, local=True)
    planes = graph.add("Transpose", "image", perm=[0, 3, 1, 2])
    pixels = graph.add("Sub", graph.add("Cast", planes, to=onnx.TensorProto.FLOAT), mean)
    stages = graph.stages(pixels, COARSE + 1)
    twice = np.array([1, 1, 2, 2], np.float32)
    sampling = {"mode": "linear", "coordinate_transformation_mode": "asymmetric"}
    coarse = graph.add("Resize", stages[COARSE], "", twice, **sampling)
    graph.add("Transpose", graph.add("Concat", stages[FINE], coarse, axis=1), perm=[0, 2, 3, 1])
    return graph.model("image", onnx.TensorProto.UINT8, [1, "h", "w", 3], "maps")


class _Graph:
    """Layers under timm's names. In a `local` graph no cell depends on the whole image."""

    def __init__(self, weights: dict[str, Array], *, local: bool) -> None:
        self._weights, self._local = weights, local
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def add(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        """Append a node, and return the name of its output."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"node{len(self._nodes)}"
        self._nodes.append(onnx.helper.make_node(operator, names, [output], **attributes))
        return output

    def model(self, given: str, kind: int, shape: list[Any], made: str) -> onnx.ModelProto:
        """From the input `given` to the last node's output, for Humble's ONNX Runtime and later."""
        make, self._nodes[-1].output[0] = onnx.helper, made
        inputs = [make.make_tensor_value_info(given, kind, shape)]
        outputs = [make.make_tensor_value_info(made, onnx.TensorProto.FLOAT, None)]
        graph = make.make_graph(self._nodes, made, inputs, outputs, self._constants)
        return make.make_model(graph, opset_imports=[make.make_opsetid("", 14)], ir_version=7)

    def stages(self, pixels: str, count: int) -> list[str]:
        outputs = [self.add("HardSwish", self.layer(pixels, "conv_stem", "bn1", stride=2))]
        for stage in range(count):
            maps = outputs[-1]
            for block in range(BLOCKS[stage]):
                halving = block == 0 and stage in HALVING
                made = self._block(maps, stage, f"blocks.{stage}.{block}", 2 if halving else 1)
                maps = self.add("Add", made, maps) if block else made
            outputs.append(maps)
        return outputs[1:]

    def layer(
        self, maps: str, name: str, norm: str, stride: int = 1, gates: Array | float = 1.0
    ) -> str:
        """A convolution, with its batch normalisation and any gains of its inputs folded in."""
        scale, shift, mean, variance = (
            self._weights[f"{norm}.{part}"]
            for part in ("weight", "bias", "running_mean", "running_var")
        )
        gains = scale / np.sqrt(variance + EPSILON)
        filters = self._weights[f"{name}.weight"] * gains[:, None, None, None] * gates
        count, depth, side, _ = filters.shape
        shape = {"strides": [stride] * 2, "pads": [side // 2] * 4, "group": count ** (depth == 1)}
        return self.add("Conv", maps, filters, shift - mean * gains, **shape)

    def biased(self, maps: str, name: str) -> str:
        return self.add("Conv", maps, *self._affine(name))

    def _block(self, maps: str, stage: int, name: str, stride: int) -> str:
        """An inverted residual. That of the first stage does not expand its input."""
        activation = "HardSwish" if stage > 1 else "Relu"
        norm, last, last_norm = (
            f"{name}.{part}"
            for part in (("bn2", "conv_pwl", "bn3") if stage else ("bn1", "conv_pw", "bn2"))
        )
        if stage:
            maps = self.add(activation, self.layer(maps, f"{name}.conv_pw", f"{name}.bn1"))
        maps = self.add(activation, self.layer(maps, f"{name}.conv_dw", norm, stride))
        if f"{name}.se.conv_reduce.weight" not in self._weights:
            return self.layer(maps, last, last_norm)
        if self._local:
            gates = self._usual_gates(f"{name}.se", norm, activation)
            return self.layer(maps, last, last_norm, gates=gates)
        squeezed = self.biased(self.add("GlobalAveragePool", maps), f"{name}.se.conv_reduce")
        excited = self.biased(self.add("Relu", squeezed), f"{name}.se.conv_expand")
        gated = self.add("Mul", maps, self.add("HardSigmoid", excited, alpha=1 / 6))
        return self.layer(gated, last, last_norm)

    def _usual_gates(self, name: str, norm: str, activation: str) -> Array:
        """Squeeze-and-excitation for the mean image, whose statistics the normalisation records."""
        points, shares = np.polynomial.hermite_e.hermegauss(40)
        inputs = np.outer(points, self._weights[f"{norm}.weight"]) + self._weights[f"{norm}.bias"]
        active = inputs * (inputs > 0 if activation == "Relu" else _hard_sigmoid(inputs))
        (down, first), (up, second) = (
            self._affine(f"{name}.conv_{x}") for x in ("reduce", "expand")
        )
        hidden = np.maximum(down[..., 0, 0] @ np.average(active, 0, shares) + first, 0)
        return _hard_sigmoid(up[..., 0, 0] @ hidden + second)[:, None, None]

    def _affine(self, name: str) -> tuple[Array, Array]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    def _constant(self, values: Array) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(onnx.numpy_helper.from_array(values.astype(np.float32), name))
        return name


def _hard_sigmoid(values: Array) -> Array:
    return np.asarray(np.clip(values / 6 + 0.5, 0, 1))
