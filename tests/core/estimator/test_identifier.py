import copy
import io
import pickle

import numpy as np
import pytest
from PIL import Image

from patchface import FaceIdentifier
from patchface.errors import InputError
from patchface.models.artifact import save_model
from patchface.models.methods import METHODS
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


@pytest.mark.filterwarnings("ignore:The YuNet")
def test_photos_are_searched_for_their_face(orl):
    def photo(person, shot):
        return encoded(photo_of(orl_face(orl, person, shot)))

    identifier = FaceIdentifier(input="photo").fit([photo(1, 1), photo(5, 1)], ["ada", "bo"])
    assert identifier.predict([photo(5, 3)]).tolist() == ["bo"]
    with pytest.raises(InputError, match="No face"):
        identifier.predict([encoded(np.zeros((200, 200), np.uint8))])


def test_settings_can_be_read_and_changed():
    identifier = FaceIdentifier("lre", {"patches": 5}).set_params(method="boosted-lre")
    twin = FaceIdentifier(**identifier.get_params(deep=False)).fit(FACES, LABELS)
    assert (twin.model_.method, twin.model_.params.patches) == ("boosted-lre", 5)


@pytest.mark.parametrize(
    ("identifier", "faces", "labels", "cause"),
    [
        (FaceIdentifier("eigen"), FACES, LABELS, "no method 'eigen'"),
        (FaceIdentifier("lre", {"patchs": 5}), FACES, LABELS, "patchs"),
        (FaceIdentifier("lre", input="vector"), np.eye(2), [0, 1], "needs images"),
        (FaceIdentifier(), FACES, LABELS[1:], "9 faces"),
        (FaceIdentifier(input="crop"), FACES.reshape(9, -1), LABELS, "height, width"),
        (FaceIdentifier(), FACES.astype(float), LABELS, "from 0 to 1"),
        (FaceIdentifier(), [], [], "nobody"),
        (FaceIdentifier(input="photos"), FACES, LABELS, "not 'photos'"),
        (FaceIdentifier(), FACES[:2], ["ada", None], "Label 1 is None"),
        (FaceIdentifier(), FACES[:2], np.array([1, "1"], object), "number and as text"),
        (FaceIdentifier(), "ada.png", LABELS, "in a list"),
        (FaceIdentifier(), np.zeros((9, 9, 3), np.uint8), LABELS, "in a list"),
        (FaceIdentifier(), [FACES[0], b"text"], [0, 1], "Input 1: The file is not an image"),
        (FaceIdentifier(), [FACES[0], "gone.png"], [0, 1], "gone.png: It cannot be read"),
        (FaceIdentifier(), [[1, 2], [1, 2, 3]], [0, 1], "Input 1: The vector has 3 values"),
    ],
)
@pytest.mark.filterwarnings("ignore:The YuNet")
def test_bad_input_names_its_cause(identifier, faces, labels, cause):
    with pytest.raises(InputError, match=cause):
        identifier.fit(faces, labels)


@pytest.mark.parametrize("labels", [[10, 2, 33, 4], ["di", "bo", "cy", "al"], [1.0, 2.0, 3.0, 4.0]])
def test_labels_stay_with_their_people_when_the_model_is_updated(labels, tmp_path):
    faces = [generated_face(person, shot) for person in range(4) for shot in range(3)]
    fitted = FaceIdentifier().fit(faces, np.repeat(labels, 3))
    changes = {labels[1]: [generated_face(1, 5), generated_face(1, 6)], labels[0]: []}
    save_model(fitted.model_.updated(changes), tmp_path / "model.joblib")

    loaded = FaceIdentifier.load(tmp_path / "model.joblib")
    probes = [generated_face(person, 9) for person in (1, 2, 3)]
    assert loaded.predict(probes).tolist() == labels[1:]
    assert loaded.classes_.tolist() == sorted(labels[1:])
    assert loaded.classes_[loaded.predict_proba(probes).argmax(axis=1)].tolist() == labels[1:]


def test_updated_takes_labels_and_files_and_leaves_the_original_alone():
    fitted = FaceIdentifier().fit(FACES, LABELS)
    grown = fitted.updated({10: [], 7: [encoded(generated_face(7))], "eve": [generated_face(8)]})
    assert grown.classes_.tolist() == [2, 7, 33, "eve"]
    assert grown.score([generated_face(person, 9) for person in (7, 2, 10)], [7, 2, 10]) == 2 / 3
    assert fitted.classes_.tolist() == [2, 10, 33]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_pickles_and_gives_probabilities_that_agree_with_predict(method):
    fitted = FaceIdentifier(method, input="crop").fit(FACES, LABELS)
    probes = [generated_face(person, 9) for person in (33, 2, 10, 50)]
    chances = fitted.predict_proba(probes)
    assert chances.sum(axis=1) == pytest.approx(1)
    assert fitted.classes_[chances.argmax(axis=1)].tolist() == fitted.predict(probes).tolist()
    assert pickle.loads(pickle.dumps(fitted)).predict_proba(probes) == pytest.approx(chances)


@pytest.fixture(scope="module")
def on_photos(photo, weights):
    photos = [photo(person, shot) for person in (1, 5, 10) for shot in (1, 2)]
    return FaceIdentifier(weights=weights).fit(photos, np.repeat(["ada", "bo", "cy"], 2))


def test_one_with_networks_pickles_and_copies(on_photos, photo):
    probes = [photo(5, 3), photo(20, 1)]
    scores = on_photos.decision_function(probes)
    for twin in (pickle.loads(pickle.dumps(on_photos)), copy.deepcopy(on_photos)):
        assert twin.model_.embedding == "sface"
        assert twin.decision_function(probes) == pytest.approx(scores, abs=1e-5)


def test_every_form_of_a_photo_scores_alike(on_photos, photo):
    pixels, exif = photo(5, 3), Image.Exif()
    exif[0x0112] = 6
    sideways = Image.open(io.BytesIO(encoded(np.rot90(pixels), exif=exif)))
    opaque = np.dstack([pixels / 255, np.ones(pixels.shape[:2])])
    forms = [encoded(pixels), pixels, Image.fromarray(pixels), sideways, opaque]
    scores = on_photos.decision_function(forms)
    assert scores == pytest.approx(np.tile(scores[0], (5, 1)), abs=1e-4)


def test_all_faces_of_a_photo_come_with_their_boxes(on_photos, orl):
    faces = (orl_face(orl, person, 3) for person in (10, 20, 5))
    found = on_photos.identify_faces(photo_of(*faces, scale=[1.2, 1.6, 2]))
    assert [face.subject for face in found] == ["bo", None, "cy"]
    assert found[0].box.x > found[1].box.x > found[2].box.x
    assert on_photos.identify_faces(np.zeros((200, 200), np.uint8)) == []
