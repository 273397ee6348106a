"""Builds a chain of convolutions in int8, from float weights and the range of each channel."""

import platform
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from patchface.stored import read_fitted, stored
from patchface.vision.colour import as_rgb
from patchface.vision.runtime import openvino, ops

Node = Any
# A channel's usual range takes 7 of its 8 bits. CPUs without VNNI add products in pairs in 16
# bits, which 8 would overflow. The last bit is room for unusual images.
STEPS = 127


@dataclass(frozen=True)
class Ranges:
    """Of the channels that enter each layer but the first, one layer after another.

    Fitted by `python -m benchmarks.calibrate ranges`.
    """

    low: np.ndarray = stored("low")
    high: np.ndarray = stored("high")


def ranges_of(network: str) -> Ranges | None:
    """None on ARM, where OpenVINO only simulates most of int8, and floats are quicker."""
    on_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return read_fitted(Ranges, f"ranges-{network}") if on_x86 else None


class Graph:
    """Takes the `planes` of (n, height, width) images, -1 for any. Without ranges, in floats."""

    def __init__(self, shape: tuple[int, int, int], ranges: Ranges | None) -> None:
        self._image = ops.parameter([shape[0], 3, *shape[1:]], np.uint8)
        self._ranges, self._channels = ranges, 0
        self.pixels = ops.convert(self._image, np.float32)
        self.ranged: list[Node] = []

    def model(self, *outputs: Node) -> Any:
        return openvino.Model([ops.result(node) for node in outputs], [self._image])

    def pixel_conv(self, kernel: np.ndarray, bias: np.ndarray, stride: int) -> Node:
        """Pixels take all 8 bits, so here it is the weights that take 7."""
        if not self._ranges:
            return convolved(self.pixels, floats(kernel), bias, stride)
        x = ops.fake_quantize(self.pixels, *map(floats, (0, 255, 0, 255)), 256)
        return convolved(x, _int8(kernel, STEPS // 2), bias, stride)

    def conv(
        self, x: Node, kernel: np.ndarray, bias: np.ndarray, stride: int = 1, pool: int = 1
    ) -> Node:
        """A max-pooling comes before it, but after the rounding, where it has less to read."""
        x, weights, bias = self._inputs(x, kernel, bias)
        if pool > 1:
            x = ops.max_pool(x, [pool] * 2, [1, 1], [0, 0], [0, 0], [pool] * 2).output(0)
        return convolved(x, weights, bias, stride)

    def dense(self, x: Node, kernel: np.ndarray, bias: np.ndarray) -> Node:
        """`kernel` is (outputs, channels, height, width)."""
        x, weights, bias = self._inputs(x, kernel, bias, flat=True)
        flat = ops.reshape(channels_last(x), [1, -1], False)
        return ops.add(ops.matmul(flat, weights, False, True), floats(bias[None]))

    def _inputs(
        self, x: Node, kernel: np.ndarray, bias: np.ndarray, flat: bool = False
    ) -> tuple[Node, Node, np.ndarray]:
        self.ranged.append(x)
        if self._ranges:
            x, kernel, bias = self._in_steps(self._ranges, x, kernel, bias)
        if flat:  # in the order of the runtime's own memory
            kernel = kernel.transpose(0, 2, 3, 1).reshape(len(kernel), -1)
        return x, _int8(kernel) if self._ranges else floats(kernel), bias

    def _in_steps(
        self, ranges: Ranges, x: Node, kernel: np.ndarray, bias: np.ndarray
    ) -> tuple[Node, np.ndarray, np.ndarray]:
        """`x` as whole numbers, with each channel's step and origin moved into the weights."""
        first, self._channels = self._channels, self._channels + _depth(kernel)
        low, high = ranges.low[first : self._channels], ranges.high[first : self._channels]
        if _is_depthwise(kernel):  # It pads with zeros, so zero must stay zero.
            step, least = np.maximum(-low, high) / STEPS, -128
            low, kernel = least * step, kernel * step[:, None, None, None]
        else:
            step, least = (high - low) / STEPS, 0
            low = np.rint(low / step) * step  # Many values lie at zero, so it is a step.
            # Rounded first, or the origin would multiply each weight's rounding error.
            kernel = np.multiply(*_rounded(kernel * step[:, None, None]))
            bias = bias + kernel.sum(axis=(2, 3)) @ (low / step)
        ends = by_channel(low), by_channel(low + 255 * step), floats(least), floats(least + 255)
        return ops.fake_quantize(x, *ends, 256), kernel, bias


def planes(*images: np.ndarray) -> np.ndarray:
    """(n, 3, height, width). The runtime takes three times as long to reorder them itself."""
    return np.array([cv2.split(as_rgb(image)) for image in images])


def convolved(x: Node, weights: Node, bias: np.ndarray, stride: int) -> Node:
    channels, depth, side, _ = weights.shape
    pads, convolve = [side // 2] * 2, ops.convolution
    if depth == 1:
        weights = ops.reshape(weights, [channels, 1, 1, side, side], False)
        convolve = ops.group_convolution
    return ops.add(convolve(x, weights, [stride] * 2, pads, pads, [1, 1]), by_channel(bias))


def floats(values: np.ndarray | float) -> Node:
    return ops.constant(np.array(values, np.float32, order="C"))


def by_channel(values: np.ndarray) -> Node:
    return floats(values.reshape(1, -1, 1, 1))


def channels_last(x: Node) -> Node:
    return ops.transpose(x, [0, 2, 3, 1])


def _int8(kernel: np.ndarray, most: int = 127) -> Node:
    codes, step = _rounded(kernel, most)
    return ops.multiply(
        ops.convert(ops.constant(codes.astype(np.int8, order="C")), np.float32), floats(step)
    )


def _rounded(kernel: np.ndarray, most: int = 127) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers, and each output channel's step."""
    step = np.abs(kernel).max(axis=tuple(range(1, kernel.ndim)), keepdims=True).clip(1e-20) / most
    return np.rint(kernel / step), step


def _is_depthwise(kernel: np.ndarray) -> bool:
    return kernel.shape[1] == 1


def _depth(kernel: np.ndarray) -> int:
    return len(kernel) if _is_depthwise(kernel) else kernel.shape[1]
