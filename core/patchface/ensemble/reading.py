"""Reads faces: their patches, their state, and which patches show a face. Probes and enrolled
samples are read alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from patchface.ensemble.cover import CleanPatches, FaceOrder
from patchface.ensemble.framing import Framing
from patchface.ensemble.gradients import Gradients
from patchface.lre.encoder import Encoder
from patchface.lre.space import GenericFace
from patchface.samples import Sample
from patchface.stored import stored
from patchface.vision.state import CoverClassifier, StateReader, States


@dataclass(frozen=True)
class Reading:
    points: np.ndarray  # (T, n, d)
    states: States
    gfc: np.ndarray  # (T, n)
    clear: np.ndarray  # (T, n): whether the patch is clear of any cover and its rim
    weights: np.ndarray  # (T, n), summing to one for each face
    covered: np.ndarray  # (n,): the share of the face that is unlike a face
    doubt: np.ndarray  # (n,): taken off every match of an image that is not laid out like a face

    @property
    def troubles(self) -> np.ndarray:
        """(n, 6): the flaws, and the covered share. A plain cover looks soft, but counts once."""
        troubles = np.column_stack([self.states.flaws, self.covered]).astype(np.float32)
        troubles[:, 0] *= 1 - self.states.covers.max(axis=1)
        return troubles


@dataclass(frozen=True)
class Shared:
    """The parts that all people share. The defaults were chosen by `evaluate --validation`."""

    gradients: Gradients = stored("gradients")
    encoder: Encoder = stored("encoder")
    generic: GenericFace = stored("generic")
    alpha: np.ndarray = stored("alpha")  # (T,), summing to one
    unrelated: np.ndarray = stored("unrelated")  # (T, j, d) bytes: patches of nobody in particular
    clean: CleanPatches = stored("clean")
    framing: Framing = stored("framing")
    # Photos are aligned, so a classifier tells their covers. A crop may be anything, even no face.
    classifier: CoverClassifier | None = stored("classifier")
    order: FaceOrder | None = stored("order")
    state: StateReader = stored("state", StateReader())
    # Even a patch that looks covered keeps a voice, for faces that are unusual all over.
    weight_floor: float = stored("weight_floor", 0.02)
    rim_weight: float = stored("rim_weight", 0.05)
    # The mean GFC of a crop's eyes or lower face, where they are surely covered and surely not.
    region_gfc: tuple[float, ...] = stored("region_gfc", (0.5, 0.8))
    region_edge: tuple[float, ...] = stored("region_edge", (0.75, 1.05))  # in reach
    covered_gfc: float = stored("covered_gfc", 0.35)
    # An enrolled face wears a cover from this probability of one, or this share that is unlike a
    # face. Below that, what is unusual about it is more likely its own.
    wearing_from: tuple[float, ...] = stored("wearing_from", (0.25, 0.15))

    def read(self, faces: Sequence[Sample]) -> Reading:
        patches = self.encoder.layout.cut(self.gradients.of(faces))
        states = self.state.read(faces, self.classifier)
        cues = self.clean.cues(self.generic, patches)
        gfc, clear = self.clean.gfc(cues), self.clean.uncovered(cues)
        if self.classifier:
            inside = np.interp(self._regions.T, self.region_edge, (1, 0))[:, :, None]
            gfc *= 1 - (inside * states.covers.T).max(axis=1)
            clear &= ~((inside > 0) & (states.covers.T > 0.5)).any(axis=1)
        else:
            nearness = np.exp(-2 * self._regions**2)
            mean_gfc = nearness @ gfc / nearness.sum(axis=1, keepdims=True)
            states = replace(states, covers=np.interp(mean_gfc.T, self.region_gfc, (1, 0)))
        weights = self.alpha[:, None] * (gfc + self.weight_floor)
        weights *= np.where(clear, 1, self.rim_weight)
        weights = (weights / weights.sum(axis=0)).astype(np.float32)
        covered = np.mean(gfc[self._measuring] < self.covered_gfc, axis=0)
        doubt = self.order.doubt(patches, weights) if self.order else np.zeros(len(faces))
        return Reading(self.encoder.represent(patches), states, gfc, clear, weights, covered, doubt)

    def enrolled_patches(self, read: Reading) -> np.ndarray:
        """(T, n): which patches of enrolled faces may speak for their person."""
        signs = np.column_stack([read.states.covers.max(axis=1), read.covered])
        return read.clear | (signs < self.wearing_from).all(axis=1)

    @cached_property
    def voting(self) -> np.ndarray:
        """The patches that have any weight. The rest only help to tell covers."""
        return np.flatnonzero(self.alpha)

    @cached_property
    def _regions(self) -> np.ndarray:
        """(2, T): each patch's reach from the eyes, and from the lower face."""
        boxes, framing = self.encoder.layout.boxes, self.framing
        return np.stack([framing.reach(boxes, part) for part in (framing.eyes, framing.lower_face)])

    @cached_property
    def _measuring(self) -> np.ndarray:
        """The smallest patches on the face. Larger ones would count a cover by touching it."""
        layout = self.encoder.layout
        on_face = self.framing.reach(layout.boxes, self.framing.face) < 1
        return (layout.scale == 0) & (on_face | (self.classifier is None))
