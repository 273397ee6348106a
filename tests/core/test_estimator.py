import numpy as np
import pytest

from patchface import FaceIdentifier
from patchface.errors import InputError
from tests.support.faces import encoded, generated_face, orl_face, photo_of

LABELS = np.repeat([10, 2, 33], 3)
FACES = np.stack([generated_face(person, shot % 3) for shot, person in enumerate(LABELS)])


def test_labels_keep_their_type_through_a_file(tmp_path):
    FaceIdentifier().fit(FACES, LABELS).save(tmp_path / "model.joblib")
    loaded = FaceIdentifier.load(tmp_path / "model.joblib")
    probes = [generated_face(person, 9) for person in (33, 2)]
    assert loaded.predict(probes).tolist() == [33, 2]
    assert loaded.score(probes, [33, 10]) == 0.5


def test_files_bytes_floats_and_16_bit_arrays_score_alike(tmp_path):
    identifier, face = FaceIdentifier().fit(FACES, LABELS), generated_face(2, 9)
    (tmp_path / "face").write_bytes(encoded(face))
    forms = [face, tmp_path / "face", encoded(face), face / 255, face.astype(np.uint16) * 257]
    scores = identifier.decision_function(forms)
    assert scores == pytest.approx(np.tile(scores[0], (5, 1)), abs=1e-4)


def test_photos_are_searched_for_their_face(orl):
    def photo(person, shot):
        return encoded(photo_of(orl_face(orl, person, shot)))

    identifier = FaceIdentifier(input="photo").fit([photo(1, 1), photo(5, 1)], ["ada", "bo"])
    assert identifier.predict([photo(5, 3)]).tolist() == ["bo"]
    with pytest.raises(InputError, match="No face"):
        identifier.predict([encoded(np.zeros((200, 200), np.uint8))])


def test_settings_can_be_read_and_changed():
    identifier = FaceIdentifier("lre", {"patches": 5}).set_params(method="boosted-lre")
    copy = FaceIdentifier(**identifier.get_params()).fit(FACES, LABELS)
    assert (copy.model_.method, copy.model_.params.patches) == ("boosted-lre", 5)


@pytest.mark.parametrize(
    ("identifier", "faces", "labels", "cause"),
    [
        (FaceIdentifier("eigen"), FACES, LABELS, "no method 'eigen'"),
        (FaceIdentifier("lre", {"patchs": 5}), FACES, LABELS, "patchs"),
        (FaceIdentifier("lre", input="vector"), np.eye(2), [0, 1], "needs images"),
        (FaceIdentifier(), FACES, LABELS[1:], "9 faces"),
        (FaceIdentifier(), FACES.reshape(9, -1), LABELS, "height, width"),
        (FaceIdentifier(), FACES.astype(float), LABELS, "from 0 to 1"),
        (FaceIdentifier(), [], [], "nobody"),
    ],
)
def test_bad_input_names_its_cause(identifier, faces, labels, cause):
    with pytest.raises(InputError, match=cause):
        identifier.fit(faces, labels)
