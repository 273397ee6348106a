"""Fits the quality score: the chance that a known face is named, given its state."""

from dataclasses import replace

import numpy as np

from benchmarks.calibrate.states import logistic
from patchface.evaluation import PROTOCOLS, Evaluator
from patchface.evaluation.edits import Blur, Camera
from patchface.evaluation.protocols import Condition
from patchface.evaluation.reader import labelled_face
from patchface.models.training import train
from patchface.vision.quality import QualityScale, quality_cues
from patchface.vision.state import StateReader, cover_classifier

PEOPLE = 100  # The score speaks of a gallery of so many.
WORSE = [Blur(4), Blur(7), Blur(10), Camera(16), Camera(24, 3, night=True), Camera(120, night=True)]


def fit_quality(evaluator: Evaluator) -> QualityScale:
    spoilt = PROTOCOLS["lfw-covered"].conditions | PROTOCOLS["lfw-camera"].conditions
    spoilt |= {repr(edit): Condition(cover=edit) for edit in WORSE}
    lfw = replace(PROTOCOLS["lfw-5"], enrol=4, conditions=spoilt, max_probes=150)
    faces, named = [], []
    for protocol in (lfw, replace(PROTOCOLS["cfp-5"], unknown_share=0)):
        data, reader = evaluator.load(protocol)
        trial = next(protocol.trials(data.for_validation(), 0))
        model = train(reader.gallery(protocol, trial.gallery), input="photo", vision=reader.vision)
        for item in (item for probes in trial.probes.values() for item in probes.known):
            if face := labelled_face(item, "photo", reader.vision):
                match = model.score([face.sample]).match[0]
                right = model.subjects[match.argmax()] == item.person
                faces.append(face)
                named.append(
                    right and model.tail.confidence(match.max(), PEOPLE) >= model.threshold
                )
    states = StateReader().read([face.sample for face in faces], cover_classifier())
    cues = quality_cues(states, np.array([face.box.height for face in faces]))
    fitted = logistic(cues, np.array(named), ridge=1e-4)
    return QualityScale(fitted[:-1], float(fitted[-1]))
