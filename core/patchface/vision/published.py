"""The weights inside a published ONNX file, as plain floats."""

from typing import Any

import numpy as np
import onnx
from onnx import numpy_helper


class Published:
    def __init__(self, weights: bytes) -> None:
        self._graph = onnx.load_from_string(weights).graph
        self._tensors = _float_tensors(self._graph)

    def nodes(self, operator: str) -> list[onnx.NodeProto]:
        return [node for node in self._graph.node if node.op_type == operator]

    def weights(self, node: onnx.NodeProto) -> list[np.ndarray]:
        return [self._tensors[name] for name in node.input[1:]]


def attribute(node: onnx.NodeProto, name: str) -> Any:
    return onnx.helper.get_node_attr_value(node, name)


def _float_tensors(graph: onnx.GraphProto) -> dict[str, np.ndarray]:
    """Every constant by name, including those that are stored as blocks of int8."""
    tensors = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type == "DequantizeLinear":
            codes, scale, zero = (tensors.pop(name) for name in node.input)
            block = attribute(node, "block_size")
            values = codes.astype(np.float32)
            values -= zero.repeat(block, axis=-1)[..., : codes.shape[-1]]
            values *= scale.repeat(block, axis=-1)[..., : codes.shape[-1]]
            tensors[node.output[0]] = values
        elif node.op_type == "Reshape" and node.input[0] in tensors:
            values, shape = (tensors.pop(name) for name in node.input)
            tensors[node.output[0]] = values.reshape(shape)
    return tensors
