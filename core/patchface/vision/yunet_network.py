"""The network of YuNet (Wu, Peng and Yu 2023): from pixels to the cells that may see a face."""

import math
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np

from patchface.vision.graph import Graph, Node, channels_last, floats, planes, ranges_of
from patchface.vision.published import Published
from patchface.vision.runtime import Session, ops

STRIDES = (8, 16, 32)
HEAD_LAYERS = 24  # two for each grid, of each of: class, box, object and landmarks
LOOK_SIZE = 128
# A graph of one size runs a third quicker than one of any size, which also loses a millisecond at
# each change of size. So small images, such as a photo's coarsest level, are padded to this.
SMALL_SIDE = 256


class Cells(NamedTuple):
    """Surest first, in pixels."""

    probability: np.ndarray  # (n,)
    centre: np.ndarray  # (n, 2)
    extent: np.ndarray  # (n, 2)
    landmarks: np.ndarray  # (n, 10)


class YuNetNetwork:
    def __init__(self, weights: bytes) -> None:
        file, ranges = Published(weights), ranges_of("yunet")
        shapes = (2, LOOK_SIZE, LOOK_SIZE), (1, SMALL_SIDE, SMALL_SIDE), (1, -1, -1)
        self._pair, self._small, self._large = (
            Session(graph.model(build_yunet(graph, file)))
            for graph in (Graph(shape, ranges) for shape in shapes)
        )

    def scan(self, pixels: np.ndarray, least: float) -> Cells:
        small = max(pixels.shape[:2]) <= SMALL_SIDE
        image = padded(pixels, SMALL_SIDE if small else STRIDES[-1])
        (values,) = (self._small if small else self._large).run(image)
        return _cells(values[0], image.shape[2], image.shape[3], least)

    def look(self, first: np.ndarray, second: np.ndarray, least: float) -> list[Cells]:
        """Two squares of LOOK_SIZE, in one pass."""
        (values,) = self._pair.run(planes(first, second))
        return [_cells(each, LOOK_SIZE, LOOK_SIZE, least) for each in values]


def padded(pixels: np.ndarray, multiple: int = STRIDES[-1]) -> np.ndarray:
    """Its planes, with black below and beside it. The coarsest grid must divide each side."""
    below, beside = (-side % multiple for side in pixels.shape[:2])
    return planes(cv2.copyMakeBorder(pixels, 0, below, 0, beside, cv2.BORDER_CONSTANT))


def _cells(values: np.ndarray, height: int, width: int, least: float) -> Cells:
    # The probability is the geometric mean of two sigmoids, so one of them rules most cells out.
    cells = np.flatnonzero(values[:, 5] >= math.log(least**2 / (1 - least**2)))
    probability = np.sqrt((0.5 + 0.5 * np.tanh(values[cells, :6:5] / 2)).prod(axis=1))
    order = np.argsort(-probability, kind="stable")[: np.count_nonzero(probability >= least)]
    found, grid = values[cells[order]], _grid(height, width)[cells[order]]
    origin, stride = grid[:, None, :2], grid[:, 2:]
    return Cells(
        probability[order],
        (origin[:, 0] + found[:, 1:3]) * stride,
        np.exp(found[:, 3:5]) * stride,
        (origin + found[:, 6:].reshape(-1, 5, 2)).reshape(-1, 10) * stride + 0.5,
    )


@lru_cache(16)
def _grid(height: int, width: int) -> np.ndarray:
    """Each cell's column, row and stride. The three grids follow each other, row by row."""
    grids = (np.broadcast_arrays(*np.ogrid[: height // s, : width // s][::-1], s) for s in STRIDES)
    return np.concatenate([np.dstack(grid).reshape(-1, 3) for grid in grids])


def build_yunet(graph: Graph, file: Published) -> Node:
    """(n, cells, 16). The file's four heads become one, and it takes RGB rather than BGR."""
    (kernel, bias), *layers = map(file.weights, file.nodes("Conv"))
    body, heads = iter(layers[:-HEAD_LAYERS]), layers[-HEAD_LAYERS:]

    def units(x: Node, count: int, pool: int = 1) -> Node:
        for _ in range(count):
            (mixing, mixing_bias), (spatial, spatial_bias) = islice(body, 2)
            x, pool = graph.conv(x, mixing, mixing_bias, pool=pool), 1
            x = ops.relu(graph.conv(x, spatial, spatial_bias))
        return x

    x = units(ops.relu(graph.pixel_conv(kernel[:, ::-1], bias, 2)), 1)
    fine = units(units(x, 4, pool=2), 2, pool=2)
    middle = units(fine, 2, pool=2)
    coarse = units(middle, 3, pool=2)
    middle = units(ops.add(middle, _doubled(coarse)), 1)
    fine = units(ops.add(fine, _doubled(middle)), 1)

    grids = []
    for grid, x in enumerate([fine, middle, coarse]):
        for layer in (2 * grid, 2 * grid + 1):
            kernels, biases = zip(*heads[layer :: 2 * len(STRIDES)], strict=True)
            x = graph.conv(x, np.concatenate(kernels), np.concatenate(biases))
        grids.append(ops.reshape(channels_last(x), [0, -1, 16], True))
    return ops.concat(grids, 1)


def _doubled(x: Node) -> Node:
    scales = floats(np.array([1, 1, 2, 2]))
    return ops.interpolate(
        x,
        scales,
        "nearest",
        "scales",
        coordinate_transformation_mode="asymmetric",
        nearest_mode="floor",
    )
