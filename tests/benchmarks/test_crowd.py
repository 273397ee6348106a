import numpy as np

from benchmarks.speed.crowd import StandInVision, generated_person
from patchface.evaluation.cache import EmbeddingCache
from patchface.models.training import train
from patchface.vision import Vision
from tests.support.faces import encoded, orl_face, photo_of


def test_only_real_faces_reach_the_network(weights, vision, orl, monkeypatch):
    photos = [encoded(photo_of(orl_face(orl, person))) for person in (1, 2, 3)]
    faces = np.array([vision.read_probe(photo, "photo")[0].sample for photo in photos])
    stand_in = StandInVision(weights, EmbeddingCache())
    np.testing.assert_allclose(stand_in.embed(faces), vision.embed(faces), atol=1e-5)

    monkeypatch.delattr(Vision, "embed")
    gallery = {f"generated-{number}": generated_person(faces, number) for number in range(3)}
    assert train(gallery, input="photo", vision=stand_in).embedding == vision.embedding_name
