"""SFace (Zhong et al. 2021): an aligned face as a unit vector of 128 values.

The published graph is a chain of Conv, BatchNorm and PRelu under one dense layer. It is rebuilt
here as the same function in convolutions alone. ONNX Runtime keeps those in its blocked memory
layout from end to end, whereas each PRelu makes it convert there and back.
"""

from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from patchface.vision.align import FACE_SIZE
from patchface.vision.runtime import attribute, float_weights, open_session

EMBEDDING_LENGTH = 128


class SFace:
    def __init__(self, weights: bytes) -> None:
        self._session = open_session(_rebuild(onnx.load_from_string(weights)))

    def __call__(self, faces: np.ndarray) -> np.ndarray:
        """(n, 112, 112, 3) RGB to (n, 128). One by one, so that no vector depends on its batch."""
        vectors = np.empty((len(faces), EMBEDDING_LENGTH), np.float32)
        for row, face in enumerate(faces):
            planes = np.ascontiguousarray(face.transpose(2, 0, 1)[None], np.float32)
            vectors[row] = self._session.run(None, {"face": (planes - 127.5) / 128})[0]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class _Graph:
    def __init__(self) -> None:
        self.proto = onnx.GraphProto(name="sface")

    def add(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"value{len(self.proto.node)}"
        self.proto.node.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def conv(self, x: str, kernel: np.ndarray, bias: np.ndarray, stride: int) -> str:
        group = len(kernel) if _is_depthwise(kernel) else 1
        pads = [kernel.shape[2] // 2] * 4
        return self.add("Conv", x, kernel, bias, group=group, pads=pads, strides=[stride] * 2)

    def _constant(self, value: np.ndarray) -> str:
        name = f"constant{len(self.proto.initializer)}"
        self.proto.initializer.append(numpy_helper.from_array(np.asarray(value, np.float32), name))
        return name


def _rebuild(model: onnx.ModelProto) -> onnx.ModelProto:
    tensors = float_weights(model.graph)
    convs, norms, prelus, (dense,) = (
        [node for node in model.graph.node if node.op_type == operator]
        for operator in ("Conv", "BatchNormalization", "PRelu", "Gemm")
    )
    *conv_norms, norm_before, norm_after = (_affine(node, tensors) for node in norms)

    graph, x, signs = _Graph(), "face", np.ones(3, np.float32)
    for conv, (gain, bias), prelu in zip(convs, conv_norms, prelus, strict=True):
        kernel = _scaled(tensors[conv.input[1]], gain)
        kernel = _scaled(kernel, signs) if _is_depthwise(kernel) else kernel * signs[:, None, None]
        stride, slope = attribute(conv, "strides")[0], tensors[prelu.input[1]].ravel()
        x, signs = _conv_prelu(graph, x, kernel, bias, stride, slope)

    matrix, bias = (tensors[name] for name in dense.input[1:])
    cells = matrix.shape[1] // len(signs)
    bias = (matrix @ norm_before[1].repeat(cells) + bias) * norm_after[0] + norm_after[1]
    matrix *= (norm_before[0] * signs).repeat(cells)
    matrix *= norm_after[0][:, None]
    output = graph.add("Gemm", graph.add("Flatten", x), matrix, bias, transB=1)

    float32 = onnx.TensorProto.FLOAT
    shape = [1, 3, FACE_SIZE, FACE_SIZE]
    graph.proto.input.append(helper.make_tensor_value_info("face", float32, shape))
    graph.proto.output.append(helper.make_tensor_value_info(output, float32, None))
    return helper.make_model(
        graph.proto, opset_imports=model.opset_import, ir_version=model.ir_version
    )


def _conv_prelu(
    graph: _Graph, x: str, kernel: np.ndarray, bias: np.ndarray, stride: int, slope: np.ndarray
) -> tuple[str, np.ndarray]:
    """PRelu(Conv(x)) up to a sign for each channel, which the next layer must undo.

    With slope a and s = sign(1 - a), s PRelu(z) = s a z + Relu(|1 - a| z). Each term is one
    depthwise convolution, into which the runtime fuses the Relu and the sum.
    """
    if not _is_depthwise(kernel):  # Too dear to do twice.
        x = graph.conv(x, kernel, bias, stride)
        kernel, bias, stride = np.ones((len(bias), 1, 1, 1), np.float32), np.zeros_like(bias), 1
    signs = np.where(slope <= 1, 1, -1).astype(np.float32)
    straight, bent = (
        graph.conv(x, _scaled(kernel, gain), bias * gain, stride)
        for gain in (signs * slope, np.abs(1 - slope))
    )
    return graph.add("Add", straight, graph.add("Relu", bent)), signs


def _affine(norm: onnx.NodeProto, tensors: dict[str, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """A BatchNorm as a gain and a bias for each channel."""
    gamma, beta, mean, variance = (tensors[name] for name in norm.input[1:])
    gain = gamma / np.sqrt(variance + attribute(norm, "epsilon"))
    return gain, beta - mean * gain


def _scaled(kernel: np.ndarray, gain: np.ndarray) -> np.ndarray:
    return kernel * gain[:, None, None, None]


def _is_depthwise(kernel: np.ndarray) -> bool:
    return kernel.shape[1] == 1
