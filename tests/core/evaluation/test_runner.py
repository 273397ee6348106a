from dataclasses import replace

import numpy as np
import pytest

from patchface.errors import InputError
from patchface.evaluation import PROTOCOLS, Evaluator, own_protocol
from patchface.evaluation.cache import EmbeddingCache, caching
from patchface.models.training import train
from tests.support.faces import (
    encoded,
    generated_face,
    generated_gallery,
    orl_face,
    photo_of,
    write_gallery,
)


def evaluate_own(folder, input="crop", *, probes=None, **options):
    return Evaluator(folder).evaluate(own_protocol(folder, input, probes), "nn", **options)


def test_the_figures_are_those_of_training_and_identifying_by_hand(orl):
    protocol = PROTOCOLS["orl-open"]
    trial = next(protocol.trials(protocol.load(orl), 1))
    model = train({name: [i.values() for i in own] for name, own in trial.gallery.items()}, "nn")
    probes = trial.probes["all"]
    known = model.identify([item.values() for item in probes.known])
    unknown = model.identify([item.values() for item in probes.strangers])
    people = np.array([item.person for item in probes.known])

    figures = Evaluator(orl).evaluate(protocol, "nn", seeds=2).sets["all"].full
    by_hand = {
        "rank1": [answer.candidates[0].subject for answer in known] == people,
        "fnir": np.array([answer.subject for answer in known]) != people,
        "fpir": [answer.subject is not None for answer in unknown],
    }
    for name, outcomes in by_hand.items():
        assert figures[name].runs[1] == pytest.approx(100 * np.mean(outcomes))


def test_the_held_out_figure_leaves_out_the_first_third_and_validation_keeps_only_it(tmp_path):
    gallery = generated_gallery(6, 4)
    # The first two people's photos are all of different faces, so that only they are missed.
    for number in (0, 1):
        gallery[f"person-{number}"] = [generated_face(10 * number + 10 + n) for n in range(4)]
    write_gallery(tmp_path, gallery)
    whole = evaluate_own(tmp_path, seeds=2).sets["all"]
    assert whole.held_out["rank1"].mean == 100
    assert whole.full["rank1"].mean < 90
    part = evaluate_own(tmp_path, seeds=1, validation=True)
    assert (part.people, part.sets["all"].probes, part.sets["all"].held_out) == (2, 4, {})


def test_a_gallery_that_grows_after_training_knows_everybody(tmp_path):
    write_gallery(tmp_path, generated_gallery(6, 4))
    grown = replace(own_protocol(tmp_path, "crop"), trained_on=2)
    assert Evaluator(tmp_path).evaluate(grown, "nn", seeds=1).sets["all"].full["rank1"].mean == 100


def test_a_damaged_file_is_reported_and_is_no_error_of_the_method(tmp_path):
    gallery = write_gallery(tmp_path / "gallery", generated_gallery(3, 2))
    probes = write_gallery(tmp_path / "probes", generated_gallery(3, 2, first_shot=2))
    damaged = probes / "person-1" / "0.png"
    damaged.write_bytes(damaged.read_bytes()[:200])
    result = evaluate_own(gallery, probes=probes, seeds=1)
    assert list(result.skipped) == [str(damaged)]
    assert (result.sets["all"].probes, result.sets["all"].full["rank1"].mean) == (5, 100)


def test_a_photo_with_no_face_found_counts_as_an_error(tmp_path, orl):
    photos = {f"s{person}": [photo_of(orl_face(orl, person))] for person in (1, 2, 3)}
    gallery = write_gallery(tmp_path / "gallery", photos)
    probes = write_gallery(tmp_path / "probes", photos)
    (probes / "s1" / "wall.png").write_bytes(encoded(np.full((200, 200), 90, np.uint8)))
    figures = evaluate_own(gallery, "photo", probes=probes, seeds=1).sets["all"].full
    assert (figures["rank1"].mean, figures["no_face"].mean) == (75, 25)


def test_one_photo_of_each_person_leaves_nothing_to_identify(tmp_path):
    write_gallery(tmp_path, generated_gallery(3, 1))
    with pytest.raises(InputError, match="Enrol fewer of each, or add images"):
        evaluate_own(tmp_path)


@pytest.mark.parametrize("method", ["src", "mct"])
def test_labelled_features_are_classified_from_a_file(tmp_path, method):
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(4, 30))
    for part in ("train", "test"):
        rows = [[f"class-{n % 4}", *(centres[n % 4] + rng.normal(0, 0.2, 30))] for n in range(40)]
        (tmp_path / f"{part}.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    protocol = own_protocol(tmp_path / "train.csv", "photo", probes=tmp_path / "test.csv")
    result = Evaluator(tmp_path / "train.csv").evaluate(protocol, method, seeds=1)
    assert (result.enrolled, result.sets["all"].probes) == (40, 40)
    assert result.sets["all"].full["rank1"].mean == 100


def test_the_cache_outlives_the_run_and_tells_makers_and_images_apart(tmp_path):
    image = np.zeros((2, 3), np.uint8)
    EmbeddingCache(tmp_path).get("one", image, lambda _: [1])
    later = EmbeddingCache(tmp_path)
    assert later.get("one", image, lambda _: [2]) == [1]
    assert later.get("two", image, lambda _: [3]) == [3]
    assert later.get("one", image.T, lambda _: [4]) == [4]


def test_cached_embeddings_are_the_real_ones(weights, vision):
    faces = np.random.default_rng(0).integers(256, size=(2, 112, 112, 3), dtype=np.uint8)[[0, 1, 0]]
    cached = caching(vision, EmbeddingCache()).embedder.embed(faces)
    np.testing.assert_allclose(cached, vision.embedder.embed(faces), atol=1e-5)
