from dataclasses import replace

import numpy as np

from benchmarks.speed.crowd import generated_person, stand_in_vision
from patchface.models.training import train
from tests.support.faces import encoded, orl_face, photo_of


def test_only_real_faces_reach_the_network(vision, orl):
    photos = [encoded(photo_of(orl_face(orl, person))) for person in (1, 2, 3)]
    faces = np.array([vision.read_probe(photo, "photo")[0].sample for photo in photos])
    stand_in = stand_in_vision(vision)
    np.testing.assert_allclose(
        stand_in.embedder.embed(faces), vision.embedder.embed(faces), atol=1e-5
    )

    stand_in = stand_in_vision(replace(vision, embedder=replace(vision.embedder, network=None)))
    gallery = {f"generated-{number}": generated_person(faces, number) for number in range(3)}
    assert train(gallery, input="photo", vision=stand_in).embedding == vision.embedding_name
