"""The embedding as a member of the ensemble."""

from collections import ChainMap
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from patchface.ensemble.framing import Framing
from patchface.ensemble.index import Search
from patchface.ensemble.views import Known, Spoils, embedded, read_views
from patchface.lre.left_out import OwnSamples
from patchface.lre.parallel import slices
from patchface.lre.patches import unit
from patchface.lre.roster import Roster
from patchface.lre.rounding import to_half
from patchface.models.outsiders import outsiders
from patchface.models.people import Person
from patchface.samples import Sample
from patchface.stored import Arrays, stored
from patchface.vision.align import FACE_SIZE
from patchface.vision.calibration import Calibration
from patchface.vision.embedder import Embedder
from patchface.vision.state import States

ALONE = np.ones(1, np.float32)  # the shares of a probe that is one face


@dataclass(frozen=True)
class Embedding:
    """A person has four prototypes: bare, blurred, and with the eyes or the mouth covered.

    A spoilt probe is nearer to a prototype that is spoilt alike than to the bare one. The defaults
    were chosen on the first third of LFW and CFP.
    """

    embedder: Embedder
    framing: Framing
    calibration: Calibration = stored("calibration")
    spoils: Spoils = stored("spoils", Spoils())
    # A spoilt prototype leans this much on the bare one, for blur and then for each cover.
    bare_shares: tuple[float, ...] = stored("bare_shares", (1.0, 0.5, 0.5))
    hard_from: float = stored("hard_from", 0.5)  # of any flaw
    # A turned or blurred face is embedded once more, mirrored, unless its best cosine is already
    # so many deviations. The turned one is also zoomed, and the blurred one smoothed of its noise.
    # Under a cover, a second view flatters strangers as much as the right person.
    second_zoom: float = stored("second_zoom", 0.94)
    second_smoothing: float = stored("second_smoothing", 2.0)
    sure_from: float = stored("sure_from", 5.5)

    def facts(self, people: Sequence[Person], faces: Sequence[Sample], known: Known) -> Arrays:
        """Of people with equally many samples, which `faces` holds one person after another."""
        parts = slices(len(faces), len(people[0]))
        each = [
            self._of_person(faces[part], read_views(person.known_views(), self.embedder), known)
            for person, part in zip(people, parts, strict=True)
        ]
        return {key: np.stack([person[key] for person in each]) for key in each[0]}

    def prototypes(self, views: np.ndarray, bare: int) -> np.ndarray:
        """(4, length), from a person's vectors: so many bare ones, then each spoilt kind's."""
        total = views[:bare].sum(axis=0)
        mean = self.calibration.apply(total)
        spoilt = self.calibration.apply(views[bare:].reshape(3, -1, len(mean)).sum(axis=1))
        leaning = unit(spoilt + np.outer(self.bare_shares, mean).astype(np.float32))
        return np.vstack([self.calibration.for_clear_faces().apply(total), leaning])

    def outsiders(self, roster: Roster, own: OwnSamples, states: States) -> np.ndarray:
        """(n,): the samples that show somebody else. A hard face is given the benefit of doubt."""
        apart = np.empty(len(own), bool)
        for block, which, places in roster.located(own.person):
            views = self.calibration.apply(block.facts["views"][places, : block.bases.shape[2]])
            apart[which] = [outsiders(v)[row] for v, row in zip(views, own.row[which], strict=True)]
        return apart & ~self._hard(states)

    def cosines_of(
        self, search: Search, faces: Sequence[Sample], states: States, shares: np.ndarray = ALONE
    ) -> np.ndarray:
        """(n, K). A second view of a hard face averages out some of its noise and poor alignment.

        Each probe is as many faces in a row as there are `shares`. Several are views enough.
        """

        aligned = self.framing.on_template(faces)
        each = self.embedder.embed(aligned)
        vectors = shares @ each.reshape(-1, len(shares), each.shape[1])
        cosines = self.cosines(search, vectors, states)
        doubtful = cosines.max(axis=1) < self.sure_from * self.calibration.deviation
        kinds = np.column_stack([states.turned, states.soft]) > self.hard_from
        again = doubtful & kinds.any(axis=1) & (states.covers.max(axis=1) <= self.hard_from)
        if len(shares) == 1 and again.any():
            pairs = zip(aligned[again], kinds[again], strict=True)
            views = np.stack([self._second_view(face, *kind) for face, kind in pairs])
            vectors[again] += self.embedder.embed(views)
            cosines[again] = self.cosines(search, vectors[again], states[again])
        return cosines

    def cosines(self, search: Search, vectors: np.ndarray, states: States) -> np.ndarray:
        """(n, K), of the network's vectors with the prototypes that are spoilt as each face is."""
        covered = states.covers.max(axis=1) > self.hard_from
        suiting = np.where(covered, 2 + states.covers.argmax(axis=1), states.soft > self.hard_from)
        cosines = np.empty((len(vectors), len(search.roster)), np.float32)
        for prototype in set(suiting.tolist()):
            calibration = self.calibration if prototype else self.calibration.for_clear_faces()
            alike = calibration.apply(vectors[suiting == prototype])
            cosines[suiting == prototype] = search.cosines(alike, prototype)
        return cosines

    def left_out_cosines(self, search: Search, own: OwnSamples, states: States) -> np.ndarray:
        """As `cosines`, from the stored vectors. A sample meets its own person's other samples."""
        vectors, others = np.empty((2, len(own), self.calibration.axes.shape[1]), np.float32)
        for block, which, places in search.roster.located(own.person):
            views = block.facts["views"][places, : block.bases.shape[2]].astype(np.float32)
            vectors[which] = views[np.arange(len(which)), own.row[which]]
            others[which] = views.sum(axis=1) - vectors[which]
        cosines = self.cosines(search, vectors, states)
        vectors, others = self.calibration.apply(vectors), self.calibration.apply(others)
        cosines[np.arange(len(own)), own.person] = np.vecdot(vectors, others)
        return cosines

    def _of_person(self, faces: Sequence[Sample], *known: Known) -> Arrays:
        """`views` keeps every vector under its image's digest, so that none is made twice."""
        images = self.spoils.images(faces, self.framing)
        digests, views = embedded(images, self.embedder, ChainMap(*known))
        prototypes = self.prototypes(to_half(views), len(faces))
        return {"prototypes": prototypes, "views": views.astype(np.float16), "digests": digests}

    def _second_view(self, face: np.ndarray, turned: bool, soft: bool) -> np.ndarray:
        view = _mirrored(face, self.second_zoom if turned else 1)
        return cv2.GaussianBlur(view, (0, 0), self.second_smoothing) if soft else view

    def _hard(self, states: States) -> np.ndarray:
        return states.flaws.max(axis=1) > self.hard_from


def _mirrored(face: np.ndarray, zoom: float) -> np.ndarray:
    linear = np.diag([-zoom, zoom])
    move = np.column_stack([linear, (FACE_SIZE - 1) / 2 * (1 - linear.diagonal())])
    return cv2.warpAffine(face, move, face.shape[:2], borderMode=cv2.BORDER_REPLICATE)


def known_views(roster: Roster, people: np.ndarray) -> Known:
    """These people's vectors, by the digest of what was embedded."""
    return {
        int(digest): view
        for block, _, places in roster.located(people)
        for place in places
        for digest, view in zip(
            block.facts["digests"][place], block.facts["views"][place], strict=True
        )
    }
