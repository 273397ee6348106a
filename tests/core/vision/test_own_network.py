import numpy as np
import pytest

from patchface.errors import InputError, MissingWeightsError
from patchface.models.artifact import load_model, save_model
from patchface.models.training import train
from patchface.vision import open_vision
from tests.support.drawn import drawn_photo
from tests.support.embeddings import sface_variant, wrong_shape
from tests.support.faces import encoded


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (wrong_shape, "224"),
        (lambda path: wrong_shape(path, takes=(1, 3, 112, 112)), "output has the shape"),
        (lambda path: path.write_text("no network"), "ONNX"),
        (lambda path: None, "Cannot read"),
    ],
)
def test_an_unsuitable_file_is_refused_by_name(tmp_path, write, cause):
    write(tmp_path / "mine.onnx")
    with pytest.raises(InputError, match=rf"(?s)(?=.*mine\.onnx).*{cause}"):
        open_vision(None, tmp_path / "mine.onnx").warm()


def test_vectors_of_two_networks_never_mix(weights, vision, tmp_path):
    own = open_vision(weights, sface_variant(weights, tmp_path / "own.onnx", length=512))
    gallery = {
        str(person): [vision.read_probe(encoded(drawn_photo(person)), "photo")[0].sample]
        for person in range(2)
    }
    before = train(gallery, input="photo", vision=vision)
    after, fresh = (train(gallery, input="photo", vision=own, previous=p) for p in (before, None))
    assert np.array_equal(
        after.engine.arrays()["block0.views"], fresh.engine.arrays()["block0.views"]
    )

    save_model(before, tmp_path / "sface")
    assert load_model(tmp_path / "sface", own).identify(gallery["1"])[0].subject == "1"
    save_model(after, tmp_path / "own")
    other = open_vision(weights, sface_variant(weights, tmp_path / "own.onnx", length=512, seed=1))
    with pytest.raises(MissingWeightsError, match="PATCHFACE_EMBEDDING"):
        load_model(tmp_path / "own", other)
