"""YuNet (Wu, Peng and Yu 2023): one pass of the network, and its output as faces."""

import cv2
import numpy as np
import onnx

from patchface.vision.align import TEMPLATE, fit_similarity
from patchface.vision.decode import as_rgb
from patchface.vision.faces import Detection
from patchface.vision.runtime import dequantise, open_session

STRIDES = (8, 16, 32)
MAX_OVERLAP = 0.3


class YuNet:
    def __init__(self, weights: bytes, threads: int) -> None:
        model = onnx.load_from_string(weights)
        height, width = model.graph.input[0].type.tensor_type.shape.dim[2:]
        height.dim_param, width.dim_param = "height", "width"
        dequantise(model.graph)
        for output in model.graph.output:
            output.type.tensor_type.ClearField("shape")
        self._session = open_session(model, threads)

    def detect(self, pixels: np.ndarray, min_probability: float) -> list[Detection]:
        """Faces of about 10 to 300 pixels, the most probable first."""
        height, width = pixels.shape[:2]
        padded = np.zeros((1, 3, height + -height % 32, width + -width % 32), np.float32)
        padded[0, ::-1, :height, :width] = as_rgb(pixels).transpose(2, 0, 1)
        outputs = self._session.run(None, {"input": padded})
        found = []
        for level, stride in enumerate(STRIDES):
            is_face, is_object, boxes, landmarks = (output[0] for output in outputs[level::3])
            probability = np.sqrt(is_face * is_object)[:, 0]
            for cell in np.flatnonzero(probability >= min_probability):
                origin = np.array(divmod(cell, padded.shape[3] // stride))[::-1]
                centre, half = origin + boxes[cell, :2], np.exp(boxes[cell, 2:]) / 2
                points = (origin + landmarks[cell].reshape(5, 2)) * stride + 0.5
                corners = np.array([centre - half, centre + half]) * stride
                placement = fit_similarity(TEMPLATE, points)
                found.append(Detection(corners, placement, float(probability[cell])))
        rects = [[*face.corners[0], *(face.corners[1] - face.corners[0])] for face in found]
        keep = cv2.dnn.NMSBoxes(rects, [face.probability for face in found], 0, MAX_OVERLAP)
        return [found[index] for index in keep]
