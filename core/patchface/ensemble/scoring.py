"""Compares probes with the roster."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from patchface.ensemble.decision import Decision, Findings
from patchface.ensemble.embedding import ALONE, Embedding
from patchface.ensemble.evidence import Evidence
from patchface.ensemble.likeness import likeness, looks
from patchface.ensemble.pooling import pooled
from patchface.ensemble.reading import Reading, Shared
from patchface.ensemble.shortlist import Shortlist
from patchface.lre.left_out import OwnSamples
from patchface.lre.roster import Roster
from patchface.samples import Sample
from patchface.stored import stored


@dataclass(frozen=True)
class Comparison:
    read: Reading
    people: np.ndarray  # (P,): who was scored
    found: Findings


@dataclass(frozen=True)
class Scorer:
    roster: Roster
    embedding: Embedding | None
    shared: Shared = stored("shared")
    evidence: Evidence = stored("evidence")
    decision: Decision = stored("decision")
    shortlist: Shortlist = stored("shortlist", Shortlist())

    @property
    def shortlists(self) -> bool:
        return len(self.roster) > self.shortlist.beyond

    @property
    def batch_size(self) -> int:
        return 1 if self.shortlists else self.roster.batch_size

    def compare(self, faces: Sequence[Sample], own: OwnSamples | None = None) -> Comparison:
        """`own` says that the faces are the gallery's, and must each be scored without itself."""
        return self._compared(faces, self.shared.read(faces), own, ALONE)

    def compare_pooled(self, faces: Sequence[Sample], shares: np.ndarray) -> Comparison:
        """The faces as one probe. The reading that comes back is the first face's."""
        each, first = self.shared.read(faces), np.eye(len(faces), dtype=np.float32)[0]
        compared = self._compared(faces, pooled(each, shares), None, shares)
        return replace(compared, read=pooled(each, first))

    def _compared(
        self, faces: Sequence[Sample], read: Reading, own: OwnSamples | None, shares: np.ndarray
    ) -> Comparison:
        roster, probes = self.roster, len(faces) // len(shares)
        people, cohort = np.arange(len(roster)), np.ones((probes, len(roster)), bool)
        cosines = None
        if self.shortlists:
            cosines = self._cosines(faces, read, np.ones(probes, bool), own, shares)
            people, cohort = self.shortlist.of(roster, read, cosines, own.person if own else None)
        squared, look = roster.residuals(read.points, people), looks(roster, people, read)
        if own:
            places = own.leave_out(squared, people)
            look[places] = (own.counts * look[places] - 1) / np.maximum(own.counts - 1, 1)
            cohort = cohort & ~places
        found = Findings(
            self.evidence.of(squared, roster.fact("chance")[people], read.weights),
            likeness(roster, people, read, look),
            np.column_stack([read.states.flaws, read.covered]).astype(np.float32),
            read.doubt,
            cohort,
        )
        if cosines is None:
            cosines = self._cosines(faces, read, self.decision.undecided(found), own, shares)
        if cosines is not None:
            found = replace(found, embedding=cosines[:, people])
        return Comparison(read, people, found)

    def _cosines(
        self,
        faces: Sequence[Sample],
        read: Reading,
        wanted: np.ndarray,
        own: OwnSamples | None,
        shares: np.ndarray,
    ) -> np.ndarray | None:
        """(n, K) in the embedder's deviations. Probes that are not wanted may be left at zero."""
        if not (self.embedding and wanted.any()):
            return None
        if own:
            cosines = self.embedding.left_out_cosines(self.roster, own, read.states)
        else:
            cosines = np.zeros((len(wanted), len(self.roster)), np.float32)
            chosen = [faces[row] for row in np.flatnonzero(wanted.repeat(len(shares))).tolist()]
            cosines[wanted] = self.embedding.cosines_of(
                self.roster, chosen, read.states[wanted], shares
            )
        return cosines / self.embedding.calibration.deviation
