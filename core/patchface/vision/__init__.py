"""From the bytes of an upload to aligned faces and their embeddings."""

from patchface.vision.decode import ImageLimits
from patchface.vision.faces import Box, Face, FaceChoice, StoredFace
from patchface.vision.networks import open_vision
from patchface.vision.pipeline import Vision

__all__ = ["Box", "Face", "FaceChoice", "ImageLimits", "StoredFace", "Vision", "open_vision"]
