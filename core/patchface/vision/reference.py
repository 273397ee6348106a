"""Calibrates a network that we have never seen, on ORL's faces. The result is kept on disk."""

import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
import platformdirs

from patchface.samples import Sample
from patchface.stored import as_json, read_json
from patchface.vision.calibration import Calibration, calibrate
from patchface.vision.decode import encode_png
from patchface.vision.orl import orl_face
from patchface.vision.pipeline import Vision

# Plain choices: 320 embeddings, which the largest networks make in a minute.
PEOPLE, SHOTS, SPOILS_EACH = range(1, 41), (1, 6), 3
BORDER = 40
# ORL's people are few, and most are young white men, so others share more than they do. Chosen on
# the first third of LFW, with SFace calibrated in this way.
CAUTION = 0.7
RECIPE = 1  # Raise it when a change to calibration should replace the kept results.


def reference_calibration(
    embed: Callable[[np.ndarray], np.ndarray], sha256: str, vision: Vision
) -> Calibration:
    """`vision` aligns the faces."""
    folder = platformdirs.user_cache_path("patchface") / "calibrations"
    kept = folder / f"{sha256}-{vision.detector_name}-{RECIPE}.json"
    with suppress(OSError, ValueError, KeyError):
        return read_json(Calibration, kept)
    calibration = calibrate(embed, [_aligned(k, vision) for k in PEOPLE], CAUTION, SPOILS_EACH)
    with suppress(OSError):  # Without a cache, the next process calibrates again.
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as file:
            file.write(as_json(calibration))
        return read_json(Calibration, Path(file.name).replace(kept))
    return calibration


def _aligned(person: int, vision: Vision) -> list[Sample]:
    photos = (encode_png(np.pad(orl_face(person, shot), BORDER)) for shot in SHOTS)
    return [face.sample for photo in photos for face in vision.read_probe(photo, "photo")[:1]]
