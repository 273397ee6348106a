"""Small files, and answers that score only a few people."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from patchface.ensemble.index import MOST_RECENT, Index, Search
from patchface.lre.patches import unit
from patchface.lre.roster import Block, Roster
from patchface.lre.rounding import to_bytes
from patchface.lre.subspaces import residuals, subspace_bases
from patchface.models.artifact import load_model, save_model
from patchface.models.training import train
from tests.support.faces import generated_face

PEOPLE = 60


def photo(person, shot):
    return np.dstack([generated_face(person, shot, size=(112, 112))] * 3)


@pytest.fixture(scope="module")
def quick_vision(vision):
    """With a random projection of the face's detail for a network, which takes no time."""
    projection = np.random.default_rng(0).normal(size=(14 * 14, 128)).astype(np.float32)
    usual = np.mean([photo(person, 0) for person in range(500, 540)], axis=0)

    def network(faces):
        coarse = (faces - usual)[..., 0].reshape(-1, 14, 8, 14, 8).mean(axis=(2, 4))
        coarse -= np.stack([cv2.blur(each, (3, 3)) for each in coarse])
        return unit(coarse.reshape(len(faces), -1) @ projection).astype(np.float32)

    embedder = replace(vision.embedder, network=lambda: network)
    return replace(vision, embedder=embedder, embedders=())


@pytest.fixture(scope="module")
def model(quick_vision):
    gallery = {str(person): [photo(person, 0)] for person in range(PEOPLE)}
    return train(gallery, input="photo", vision=quick_vision)


def size_of(model, path):
    save_model(model, path)
    return path.stat().st_size


def test_one_person_takes_half_a_megabyte_and_each_further_photo_20_kb(quick_vision, tmp_path):
    alone = train({"0": [photo(0, 0)]}, input="photo", vision=quick_vision)
    more = alone.updated({str(person): [photo(person, 0)] for person in range(1, 11)})
    first, eleven = (size_of(each, tmp_path / "model") for each in (alone, more))
    assert first < 500_000
    assert eleven - first < 10 * 20_000


def test_bases_in_bytes_give_the_residuals_of_those_in_floats():
    rng = np.random.default_rng(0)
    samples, probes = (
        unit(rng.normal(size=s)).astype("f4") for s in ((90, 40, 3, 48), (90, 2, 48))
    )
    probes[:, 0] = samples[:, 7, 1]
    bases = subspace_bases(samples, ridge=1)[0]
    assert residuals(to_bytes(bases), probes) == pytest.approx(residuals(bases, probes), abs=0.02)


def test_sparing_the_patches_moves_a_sure_match_little_and_no_other_at_all(model):
    scorer = model.engine.scorer
    probes = [photo(person, 1) for person in (*range(0, PEOPLE, 6), *range(100, 110))]
    exact, spared = (scorer.compare(probes, sparing=each).found for each in (False, True))
    sure = exact.embedding.max(axis=1) >= scorer.embedding.sure_from
    assert sure.any() and not sure.all()
    assert (spared.patch_cohort[sure].sum(axis=1) == scorer.shortlist.cohort_when_sure).all()
    exact, spared = (scorer.decision.match(found)[0] for found in (exact, spared))
    assert spared[~sure] == pytest.approx(exact[~sure], abs=1e-3)
    assert (spared.argmax(axis=1) == exact.argmax(axis=1)).all()
    assert spared[sure].max(axis=1) == pytest.approx(exact[sure].max(axis=1), rel=0.1)


def roster_of(prototypes):
    block = Block(np.empty((1, len(prototypes), 1, 1)), {"prototypes": prototypes})
    return Roster([block], np.arange(len(prototypes)))


@pytest.mark.parametrize("length", [128, 100, 1024])
@pytest.mark.parametrize("joining", [10, MOST_RECENT + 1])
def test_the_index_finds_a_weak_match_as_people_come_and_go(length, joining):
    rng = np.random.default_rng(0)
    everybody = unit(rng.standard_normal((5000 + joining, 2, length), np.float32))
    first, later, keep = (
        roster_of(everybody[:5000]),
        roster_of(everybody[5000:]),
        np.arange(9, 5000),
    )
    index = Index.of(first).edited(keep, later)
    search = Search(first.edited(keep, later), index, always=np.array([3]))
    present = everybody[9:, 1]
    wanted = np.array([0, 2500, len(present) - 1])
    probes = unit(present[wanted] + 1.8 * unit(rng.standard_normal((3, length), np.float32)))
    cosines, exact = search.cosines(probes, prototype=1), probes @ present.T
    seen = np.isfinite(cosines)
    assert cosines.argmax(axis=1).tolist() == wanted.tolist()
    assert cosines[seen] == pytest.approx(exact[seen], abs=1e-5)
    assert seen[:, 3].all() and seen.mean() < 0.15


def test_an_indexed_model_answers_like_one_that_searches_everybody(
    model, quick_vision, tmp_path, monkeypatch
):
    crowd = {str(person): [photo(person, 0)] for person in range(PEOPLE, 300)}
    exact = model.updated(crowd)
    monkeypatch.setattr("patchface.ensemble.engine.INDEX_BEYOND", 280)
    monkeypatch.setattr("patchface.ensemble.index.NEAREST", 60)
    save_model(exact, tmp_path / "model")
    change = {"7": [], "new": [photo(400, 0)]}
    indexed = load_model(tmp_path / "model", quick_vision).updated(change)
    monkeypatch.setattr("patchface.ensemble.engine.INDEX_BEYOND", 10_000)
    exact = exact.updated(change)
    assert indexed.engine.scorer.index and not exact.engine.scorer.index
    probes = [photo(person, 1) for person in (3, 250, 400, 7)]
    ours, theirs = indexed.identify(probes), exact.identify(probes)
    assert [answer.candidates[0].subject for answer in ours[:3]] == ["3", "250", "new"]
    assert [each.subject for each in ours] == [each.subject for each in theirs]
    assert "7" not in [candidate.subject for candidate in ours[3].candidates]

    # A claim is weighed even if the claimed person is far from the probe's best.
    stranger = photo(600, 0)
    unseen = np.flatnonzero(np.isinf(indexed.score([stranger]).match[0]))
    claims = [indexed.verify(stranger, indexed.subjects[person]) for person in unseen[:20]]
    assert len(claims) == 20 and all(claim.confidence > 0 for claim in claims)
