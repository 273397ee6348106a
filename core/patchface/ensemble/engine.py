"""The engine of `ensemble`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from patchface.ensemble import format1
from patchface.ensemble.decision import Decision
from patchface.ensemble.embedding import Embedding, known_views
from patchface.ensemble.evidence import EVIDENCE
from patchface.ensemble.framing import WHOLE, Framing
from patchface.ensemble.index import INDEX_BEYOND, Index
from patchface.ensemble.learning import learn, teachers
from patchface.ensemble.likeness import state_facts
from patchface.ensemble.params import EnsembleParams
from patchface.ensemble.scoring import Comparison, Scorer
from patchface.ensemble.shortlist import Shortlist
from patchface.ensemble.views import Known
from patchface.lre.enrolment import chance_of, enrol, kept_samples
from patchface.lre.left_out import OwnSamples
from patchface.lre.parallel import map_slices, one_blas_thread, slices, stage
from patchface.lre.roster import BY_PATCH, BY_PERSON, Block, Roster
from patchface.lre.rounding import to_bytes, to_floats
from patchface.lre.subspaces import subspace_bases
from patchface.models.engine import Converted, Fitted, LeftOut, PatchTrust, Scores, Training
from patchface.models.people import Person
from patchface.samples import InputKind, People, Sample
from patchface.stored import Arrays, pack, unpack
from patchface.vision import Vision
from patchface.vision.quality import LIKELY


@dataclass(frozen=True)
class EnsembleEngine:
    params: EnsembleParams
    scorer: Scorer

    @classmethod
    def fit(cls, people: Sequence[Person], params: EnsembleParams, training: Training) -> Fitted:
        progress, previous = training.progress, training.previous
        known = previous._known_except(np.empty(0, int)) if isinstance(previous, cls) else {}
        taught_by = teachers(len(people), params)
        with one_blas_thread():
            framed = [people[person] for person in taught_by]
            embedding = _embedding_for(framed, training) if params.embedding else None
            framing = embedding.framing if embedding else Framing(WHOLE)
            learned = learn(people, params, training.input, framing, stage(progress, 0, 0.3))
            shared, space, details = learned
            decision = Decision.fitted(training.input, space, embedded=bool(embedding))
            if embedding:
                decision = decision.with_caution(embedding.calibration.caution)
            shortlist = Shortlist.for_model(training.input, embedded=bool(embedding))
            scorer = Scorer(Roster.empty(), embedding, shared, EVIDENCE[space], decision, shortlist)
            engine = cls(params, scorer)
            kept = kept_samples(people, shared.gradients, params.samples_kept)
            build = partial(engine._block, known)
            roster, left_out = enrol(
                kept.people, build, stage(progress, 0.3, 0.8), training.scratch
            )
            engine = engine._with(roster)
            own = OwnSamples.drawn(kept, left_out, params.seed)
            outcomes = map_slices(
                lambda part: engine._left_out(own[part]),
                len(own),
                engine.scorer.batch_size,
                stage(progress, 0.8, 1),
            )
        share = 1 / (1 + np.exp(decision.fusion.log_weight)) if decision.fusion else 0.0
        details |= {"patches": len(shared.alpha), "embedding_share": float(share)}
        outcome = LeftOut.joined(outcomes)
        return Fitted(engine, outcome, details, bool(embedding), decision.tail, taught_by)

    def score(self, probes: Sequence[Sample]) -> Scores:
        return self._scores(
            len(probes), lambda part: self.scorer.compare(probes[part], sparing=True)
        )

    def score_pooled(self, faces: Sequence[Sample], shares: np.ndarray) -> Scores:
        """One row for faces of one person, whose (n,) `shares` sum to one."""
        return self._scores(1, lambda _: self.scorer.compare_pooled(faces, shares))

    def including(self, person: int) -> Self:
        return replace(self, scorer=replace(self.scorer, claimed=(person,)))

    def _scores(self, count: int, compare: Callable[[slice], Comparison]) -> Scores:
        scorer, shared = self.scorer, self.scorer.shared
        ranking, match = np.full((2, count, len(scorer.roster)), -np.inf)
        gfc, weight = np.empty((2, count, len(shared.alpha)))
        share, occlusion = np.empty((2, count))
        for part in slices(count, scorer.batch_size):
            compared = compare(part)
            read, people = compared.read, compared.people
            matched, share[part] = scorer.decision.match(compared.found)
            match[part, people], ranking[part, people] = matched, _as_score(matched)
            gfc[part], weight[part] = read.gfc.T, read.weights.T * (1 - share[part, None])
            # A turned head is unlike the gallery's faces all over, covered or not.
            occlusion[part] = np.where(read.states.turned < LIKELY, read.covered, np.nan)
        trust = PatchTrust(shared.encoder.layout.boxes, shared.alpha, gfc, weight, share, occlusion)
        return Scores(ranking, match, trust)

    def edited(self, keep: np.ndarray, added: Sequence[Person]) -> Self:
        # A person who gains a photo is dropped and added again, with all the old ones.
        build = partial(self._block, self._known_except(keep))
        kept = kept_samples(added, self.scorer.shared.gradients, self.params.samples_kept)
        new, index = enrol(kept.people, build)[0], self.scorer.index
        return self._with(self.scorer.roster.edited(keep, new), index and index.edited(keep, new))

    def arrays(self) -> Arrays:
        scorer = self.scorer
        arrays = pack(scorer) | (pack(scorer.embedding, "embedding.") if scorer.embedding else {})
        return arrays | scorer.roster.arrays(BY_PERSON if scorer.shortlists else BY_PATCH)

    @classmethod
    def restore(cls, arrays: Arrays, params: EnsembleParams, vision: Vision | None) -> Self:
        scorer = unpack(Scorer, arrays, roster=Roster.restore(arrays), embedding=None)
        if vision and vision.embedder:
            given = {"embedder": vision.embedder, "framing": scorer.shared.framing}
            scorer = replace(scorer, embedding=unpack(Embedding, arrays, "embedding.", **given))
        return cls(params, scorer)._with(scorer.roster)

    @classmethod
    def from_format1(
        cls, arrays: Arrays, params: EnsembleParams, input: InputKind, vision: Vision
    ) -> Converted:
        scorer = format1.converted(arrays, input, vision)
        return Converted(cls(params, scorer)._with(scorer.roster), scorer.decision.tail)

    def _with(self, roster: Roster, index: Index | None = None) -> Self:
        large = self.scorer.embedding and len(roster) > INDEX_BEYOND
        index = (index or Index.of(roster)) if large else None
        return replace(self, scorer=replace(self.scorer, roster=roster, index=index))

    def _block(self, known: Known, people: Sequence[Person]) -> tuple[Block, np.ndarray]:
        """An enrolled patch that is covered is blanked, and so speaks for nobody."""
        scorer, shared, ridge = self.scorer, self.scorer.shared, self.params.ridge
        faces = [face for person in people for face in person]
        read = shared.read(faces)
        shape = (len(read.points), len(people), len(people[0]), -1)
        whole = read.points.reshape(shape)
        visible = (whole * shared.enrolled_patches(read).reshape(shape))[shared.voting]
        bases, left_out = subspace_bases(visible, ridge)
        facts = state_facts(read, len(people)) | scorer.shortlist.facts(visible)
        facts["chance"] = chance_of(subspace_bases(whole, ridge)[0], to_floats(shared.unrelated))
        facts |= scorer.embedding.facts(people, faces, known) if scorer.embedding else {}
        return Block(to_bytes(bases), facts), left_out

    def _left_out(self, own: OwnSamples) -> LeftOut:
        scorer, compared = self.scorer, self.scorer.compare(own.faces, own)
        outcome = own.outcome(scorer.decision.match(compared.found)[0], compared.people)
        if scorer.embedding is None:
            return outcome
        apart = scorer.embedding.outsiders(scorer.roster, own, compared.read.states)
        return replace(outcome, outsider=apart)

    def _known_except(self, people: np.ndarray) -> Known:
        roster, embedding = self.scorer.roster, self.scorer.embedding
        if not embedding or len(people) == len(roster):
            return {}
        return known_views(roster, np.delete(np.arange(len(roster)), people))


def _embedding_for(people: People, training: Training) -> Embedding | None:
    """None without an embedder, and for crops that show no faces."""
    vision = training.vision
    if not (vision and vision.embedder):
        return None
    framing = Framing.found(people, training.input, vision)
    return Embedding(vision.embedder, framing, vision.embedder.calibration()) if framing else None


def _as_score(match: np.ndarray) -> np.ndarray:
    """A match as a candidate's score, from 0 to 1, in the same order."""
    positive = np.logaddexp(0, match.astype(np.float64))
    return positive / (positive + 4)
