"""The network of YuNet (Wu, Peng and Yu 2023): from pixels to the cells that may see a face."""

import math
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np

from patchface.vision.colour import as_rgb
from patchface.vision.graph import Graph, Node, channels_last, floats, ranges_of
from patchface.vision.published import Published
from patchface.vision.runtime import Session, ops

STRIDES = (8, 16, 32)
HEAD_LAYERS = 24  # two for each grid, of each of: class, box, object and landmarks
LOOK_SIZE = 128
# A change of size costs the runtime a millisecond, and a large photo is scanned at two. So images
# above and below this area each have a session.
SMALL_AREA = 300**2


class Cells(NamedTuple):
    """Surest first, in pixels."""

    probability: np.ndarray  # (n,)
    centre: np.ndarray  # (n, 2)
    extent: np.ndarray  # (n, 2)
    landmarks: np.ndarray  # (n, 10)


class YuNetNetwork:
    def __init__(self, weights: bytes) -> None:
        file, ranges = Published(weights), ranges_of("yunet")
        pair, any_size = (
            graph.model(build_yunet(graph, file))
            for graph in (Graph((2, LOOK_SIZE, LOOK_SIZE), ranges), Graph((1, -1, -1), ranges))
        )
        self._pair, self._small, self._large = Session(pair), Session(any_size), Session(any_size)

    def scan(self, pixels: np.ndarray, least: float) -> Cells:
        image = padded(pixels)
        _, height, width, _ = image.shape
        session = self._small if height * width <= SMALL_AREA else self._large
        return _cells(session.run(image)[0][0], height, width, least)

    def look(self, first: np.ndarray, second: np.ndarray, least: float) -> list[Cells]:
        """Two squares of LOOK_SIZE, in one pass."""
        (values,) = self._pair.run(np.stack([as_rgb(first), as_rgb(second)]))
        return [_cells(each, LOOK_SIZE, LOOK_SIZE, least) for each in values]


def padded(pixels: np.ndarray) -> np.ndarray:
    """(1, height, width, 3), with sides that the coarsest grid divides."""
    below, beside = (-side % STRIDES[-1] for side in pixels.shape[:2])
    return cv2.copyMakeBorder(as_rgb(pixels), 0, below, 0, beside, cv2.BORDER_CONSTANT)[None]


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

    x = units(ops.relu(graph.first_conv(graph.pixels, kernel[:, ::-1], bias, 2)), 1)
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
