"""From the bytes of an upload to aligned faces and their embeddings."""

import os

from patchface.vision.decode import ImageLimits
from patchface.vision.faces import Box, Face, FaceChoice, StoredFace
from patchface.vision.networks import open_vision
from patchface.vision.pipeline import Vision

# ONNX Runtime, which is imported later, would report its use to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__all__ = ["Box", "Face", "FaceChoice", "ImageLimits", "StoredFace", "Vision", "open_vision"]
