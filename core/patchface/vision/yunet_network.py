"""The network of YuNet (Wu, Peng and Yu 2023): from pixels to the cells that may see a face."""

from bisect import bisect
from itertools import islice
from typing import NamedTuple

import numpy as np

from patchface.stored import read_fitted
from patchface.vision.colour import as_rgb
from patchface.vision.graph import Graph, Node, Ranges, channels_last, floats
from patchface.vision.published import Published
from patchface.vision.runtime import Session, ops

STRIDES = np.array([8, 16, 32])
HEAD_LAYERS = 24  # two for each grid, of each of: class, box, object and landmarks
# A change of size costs the runtime a millisecond, so the close looks, the small images and the
# large ones each have a session. These are the areas between them.
AREAS = (129**2, 400**2)


class Cells(NamedTuple):
    """Surest first, in pixels."""

    probability: np.ndarray  # (n,)
    centre: np.ndarray  # (n, 2)
    extent: np.ndarray  # (n, 2)
    landmarks: np.ndarray  # (n, 10)


class YuNetNetwork:
    def __init__(self, weights: bytes) -> None:
        graph = Graph(None, read_fitted(Ranges, "ranges-yunet"))
        model = graph.model(build_yunet(graph, Published(weights)))
        self._sessions = [Session(model) for _ in range(len(AREAS) + 1)]

    def __call__(self, pixels: np.ndarray, least: float) -> Cells:
        image = padded(pixels)
        height, width = image.shape[1:3]
        values = self._sessions[bisect(AREAS, height * width)].run(image)[0]
        # The probability is the geometric mean of two sigmoids, so the first rules most cells out.
        cells = np.flatnonzero(values[:, 0] >= np.log(least**2 / (1 - least**2)))
        probability = np.sqrt((0.5 + 0.5 * np.tanh(values[cells][:, [0, 5]] / 2)).prod(axis=1))
        order = np.argsort(-probability, kind="stable")[: np.count_nonzero(probability >= least)]
        cells = cells[order]

        # The cells of the three grids follow each other, row by row.
        sizes = height * width // STRIDES**2
        starts = sizes.cumsum() - sizes
        grid = starts.searchsorted(cells, side="right") - 1
        stride, found = STRIDES[grid, None], values[cells]
        row, column = np.divmod((cells - starts[grid])[:, None], width // stride)
        origin = np.hstack([column, row] * 5)
        return Cells(
            probability[order],
            (origin[:, :2] + found[:, 1:3]) * stride,
            np.exp(found[:, 3:5]) * stride,
            (origin + found[:, 6:]) * stride + 0.5,
        )


def padded(pixels: np.ndarray) -> np.ndarray:
    """(1, height, width, 3), with sides that the coarsest grid divides."""
    height, width = pixels.shape[:2]
    image = np.zeros((1, height + -height % 32, width + -width % 32, 3), np.uint8)
    image[0, :height, :width] = as_rgb(pixels)
    return image


def build_yunet(graph: Graph, file: Published) -> Node:
    """(cells, 16). The file's four heads are joined into one, and it takes RGB rather than BGR."""
    (kernel, bias), *layers = map(file.weights, file.nodes("Conv"))
    body, heads = iter(layers[:-HEAD_LAYERS]), layers[-HEAD_LAYERS:]

    def units(x: Node, count: int) -> Node:
        for _ in range(count):
            for kernel, bias in islice(body, 2):
                x = graph.conv(x, kernel, bias)
            x = ops.relu(x)
        return x

    x = units(ops.relu(graph.conv(graph.pixels, kernel[:, ::-1], bias, 2)), 1)
    fine = units(_halved(units(_halved(x), 4)), 2)
    middle = units(_halved(fine), 2)
    coarse = units(_halved(middle), 3)
    middle = units(ops.add(middle, _doubled(coarse)), 1)
    fine = units(ops.add(fine, _doubled(middle)), 1)

    grids = []
    for grid, x in enumerate([fine, middle, coarse]):
        for layer in (2 * grid, 2 * grid + 1):
            kernels, biases = zip(*heads[layer :: 2 * len(STRIDES)], strict=True)
            x = graph.conv(x, np.concatenate(kernels), np.concatenate(biases))
        grids.append(ops.reshape(channels_last(x), [-1, 16], False))
    return ops.concat(grids, 0)


def _halved(x: Node) -> Node:
    return ops.max_pool(x, [2, 2], [1, 1], [0, 0], [0, 0], [2, 2]).output(0)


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
