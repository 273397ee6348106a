"""SFace (Zhong et al. 2021): an aligned face as a unit vector of 128 values."""

import numpy as np
import onnx

from patchface.vision.align import FACE_SIZE
from patchface.vision.graph import Graph, Node, by_channel, convolved, floats, planes, ranges_of
from patchface.vision.published import Published, attribute
from patchface.vision.runtime import Session, ops

EMBEDDING_LENGTH = 128
LAST_SIDE = 7


class SFace:
    def __init__(self, weights: bytes) -> None:
        graph = Graph((1, FACE_SIZE, FACE_SIZE), ranges_of("sface"))
        self._session = Session(graph.model(build_sface(graph, Published(weights))))

    def __call__(self, faces: np.ndarray) -> np.ndarray:
        """(n, 112, 112, 3) RGB to (n, 128). One by one, so that no vector depends on its batch."""
        vectors = np.empty((len(faces), EMBEDDING_LENGTH), np.float32)
        for row, face in enumerate(faces):
            vectors[row] = self._session.run(planes(face))[0]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def build_sface(graph: Graph, file: Published) -> Node:
    """A chain of Conv, BatchNorm and PRelu under one dense layer, with each norm folded in."""
    *norms, before, after = (_affine(node, file) for node in file.nodes("BatchNormalization"))
    x = ops.multiply(ops.subtract(graph.pixels, floats(127.5)), floats(1 / 128))
    for conv, (gain, bias), prelu in zip(
        file.nodes("Conv"), norms, file.nodes("PRelu"), strict=True
    ):
        kernel = file.weights(conv)[0] * gain[:, None, None, None]
        stride = attribute(conv, "strides")[0]
        if kernel.shape[1] == 3:  # Rounding the first layer would treble the vectors' error.
            x = convolved(x, floats(kernel), bias, stride)
        else:
            x = graph.conv(x, kernel, bias, stride)
        x = ops.prelu(x, by_channel(file.weights(prelu)[0]))

    matrix, bias = file.weights(*file.nodes("Gemm"))
    kernel = matrix.reshape(EMBEDDING_LENGTH, -1, LAST_SIDE, LAST_SIDE)
    bias = (kernel.sum(axis=(2, 3)) @ before[1] + bias) * after[0] + after[1]
    return graph.dense(x, kernel * np.outer(after[0], before[0])[:, :, None, None], bias)


def _affine(norm: onnx.NodeProto, file: Published) -> tuple[np.ndarray, np.ndarray]:
    """A BatchNorm as a gain and a bias for each channel."""
    gamma, beta, mean, variance = file.weights(norm)
    gain = gamma / np.sqrt(variance + attribute(norm, "epsilon"))
    return gain, beta - mean * gain
