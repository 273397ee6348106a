from dataclasses import replace

import numpy as np

from benchmarks.speed.crowd import BOX, Look
from patchface.ensemble.views import bare_vector
from patchface.models.training import train
from patchface.vision import StoredFace
from patchface.vision.decode import decode_image
from tests.support.photos import orl_photo


def test_generated_people_have_vectors_of_their_own_and_need_no_network(vision, orl):
    stored = [vision.read_enrolment(orl_photo(orl, person), "photo") for person in (1, 2, 3)]
    look = Look.generated(np.stack([decode_image(each.data) for each in stored]), 0, vision)
    rng = np.random.default_rng(0)
    views = {name: list(look.views_of_somebody(rng)) for name in ("one", "two")}
    vectors = np.stack([bare_vector(blob) for own in views.values() for blob in own])
    np.testing.assert_array_equal(vectors @ vectors.T > 0.4, np.kron(np.eye(2), np.ones((2, 2))))

    photos = [StoredFace(photo, "", vision.detector_name, BOX) for photo in look.photos]
    gallery = {name: [vision.sample_of(each, "photo") for each in photos] for name in views}
    no_network = replace(vision, embedder=replace(vision.embedder, network=None))
    model = train(gallery, input="photo", vision=no_network, views=views)
    assert model.embedding == vision.embedding_name
