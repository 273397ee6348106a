"""Compares probes with the roster."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from patchface.ensemble.decision import Decision, Findings
from patchface.ensemble.embedding import ALONE, Embedding
from patchface.ensemble.evidence import Evidence
from patchface.ensemble.index import Index, Search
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
    index: Index | None = None
    claimed: tuple[int, ...] = ()  # people who get a match, however poorly they do

    @property
    def shortlists(self) -> bool:
        return len(self.roster) > self.shortlist.beyond

    @property
    def batch_size(self) -> int:
        return 1 if self.shortlists else self.roster.batch_size

    def compare(
        self, faces: Sequence[Sample], own: OwnSamples | None = None, sparing: bool = False
    ) -> Comparison:
        """`own` says that the faces are the gallery's, and must each be scored without itself.

        `sparing` scores few people's patches for a face that the embedding is sure of.
        """
        return self._compared(faces, self.shared.read(faces), own, ALONE, sparing)

    def compare_pooled(self, faces: Sequence[Sample], shares: np.ndarray) -> Comparison:
        """The faces as one probe. The reading that comes back is the first face's."""
        each, first = self.shared.read(faces), np.eye(len(faces), dtype=np.float32)[0]
        compared = self._compared(faces, pooled(each, shares), None, shares, sparing=True)
        return replace(compared, read=pooled(each, first))

    def _compared(
        self,
        faces: Sequence[Sample],
        read: Reading,
        own: OwnSamples | None,
        shares: np.ndarray,
        sparing: bool,
    ) -> Comparison:
        roster, shortlist, probes = self.roster, self.shortlist, len(faces) // len(shares)
        points, weights = read.points[self.shared.voting], read.weights[self.shared.voting]
        cosines = None
        if self.shortlists or shortlist.by_embedding:
            cosines = self._cosines(faces, read, np.ones(probes, bool), own, shares)
        if self.shortlists:
            members = shortlist.cohort_of(roster)
            picked = shortlist.of(roster, points, weights, cosines)
            also = own.person.tolist() if own else self.claimed
            people = np.array(sorted({*members.tolist(), *picked.tolist(), *also}))
            cohort = (people == members[:, None]).any(axis=0)[None]
        else:
            people, cohort = np.arange(len(roster)), np.ones((probes, len(roster)), bool)

        look, patch_cohort = looks(roster, people, read), None
        if own:
            places = people == own.person[:, None]
            look[places] = (own.counts * look[places] - 1) / np.maximum(own.counts - 1, 1)
            cohort = cohort & ~places
        if sparing and cosines is not None and shortlist.spares(len(people)):
            evidence, patch_cohort = self._spared(
                points, weights, people, cosines[:, people], cohort
            )
        else:
            evidence = self._evidence(points, weights, people, own)
        found = Findings(
            evidence,
            likeness(roster, people, read, look),
            read.troubles,
            read.doubt,
            cohort,
            patch_cohort=patch_cohort,
        )
        if cosines is None:
            cosines = self._cosines(faces, read, self.decision.undecided(found), own, shares)
        if cosines is not None:
            found = replace(found, embedding=cosines[:, people])
        return Comparison(read, people, found)

    def _evidence(
        self,
        points: np.ndarray,
        weights: np.ndarray,
        people: np.ndarray,
        own: OwnSamples | None = None,
    ) -> np.ndarray:
        squared = self.roster.residuals(points, people)
        if own:
            own.leave_out(squared, people)
        return self.evidence.of(squared, self.roster.fact("chance", people), weights)

    def _spared(
        self,
        points: np.ndarray,
        weights: np.ndarray,
        people: np.ndarray,
        cosines: np.ndarray,
        cohort: np.ndarray,
    ) -> tuple[np.ndarray, np.ndarray]:
        """The (n, P) evidence and its cohort. Whoever is not scored gets a stranger's usual."""
        assert self.embedding
        sure = cosines.max(axis=1) >= self.embedding.sure_from
        evidence, scored_cohort = np.empty_like(cosines), cohort & ~sure[:, None]
        if not sure.all():
            evidence[~sure] = self._evidence(points[:, ~sure], weights[:, ~sure], people)
        for row in np.flatnonzero(sure).tolist():
            few, members = self.shortlist.when_sure(cosines[row], cohort[row])
            one = slice(row, row + 1)
            scored = self._evidence(points[:, one], weights[:, one], people[few])[0]
            evidence[row] = np.sort(scored)[len(scored) // 2]
            evidence[row, few], scored_cohort[row, members] = scored, True
        return evidence, scored_cohort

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
        always = np.array([*self.shortlist.cohort_of(self.roster).tolist(), *self.claimed])
        search = Search(self.roster, self.index, always)
        if own:
            cosines = self.embedding.left_out_cosines(search, own, read.states)
        else:
            cosines = np.zeros((len(wanted), len(self.roster)), np.float32)
            chosen = [faces[row] for row in np.flatnonzero(wanted.repeat(len(shares))).tolist()]
            cosines[wanted] = self.embedding.cosines_of(search, chosen, read.states[wanted], shares)
        return cosines / self.embedding.calibration.deviation
