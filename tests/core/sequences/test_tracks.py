from dataclasses import replace

import cv2
import numpy as np
import pytest

from patchface.errors import InputError, LimitError
from patchface.models.methods import METHODS
from patchface.models.training import train
from patchface.sequences.clips import open_clip
from patchface.sequences.tracks import Tracker
from patchface.vision import ImageLimits
from tests.support.clips import clip_of, scene
from tests.support.faces import encoded, generated_face, generated_gallery, orl_face, photo_of

PEOPLE = {"ada": 2, "bo": 5, "cy": 10}
STRANGER = 21


def trained(vision, orl, method=None):
    def sample(person, shot):
        return vision.read_probe(encoded(photo_of(orl_face(orl, person, shot))), "photo")[0].sample

    gallery = {name: [sample(n, shot) for shot in (1, 2, 4)] for name, n in PEOPLE.items()}
    return train(gallery, method, input="photo", vision=vision)


@pytest.fixture(scope="module")
def model(vision, orl):
    return trained(vision, orl)


@pytest.fixture
def face(orl):
    return lambda name, shot=3: orl_face(orl, PEOPLE.get(name, STRANGER), shot)


@pytest.fixture
def watch(model, vision):
    def tracks(frames):
        frames = open_clip(frames) if isinstance(frames, bytes) else list(map(encoded, frames))
        return Tracker(model, vision, frames).run()

    return tracks


def spans(tracks):
    return [(t.identification.subject, t.first_frame, t.last_frame) for t in tracks]


def test_people_who_cross_stay_apart(watch, face):
    frames = [
        scene((face("ada"), 20 + 7 * n, 60), (face("stranger"), 370 - 7 * n, 70)) for n in range(50)
    ]
    tracks = watch(clip_of(frames))
    assert sorted(spans(tracks), key=str) == [("ada", 0, 49), (None, 0, 49)]
    ada = next(track for track in tracks if track.identification.subject)
    assert abs(ada.face.box.x - (20 + 7 * ada.best_frame)) < 20
    assert ada.seconds == (0, pytest.approx(49 / 25))


def test_people_who_follow_each_other_in_one_spot_stay_apart(watch, face):
    order = ["ada", "stranger", "bo"]
    frames = [scene((face(name, shot), 200, 60)) for name in order for shot in (3, 5, 6)]
    assert spans(watch(frames)) == [("ada", 0, 2), (None, 3, 5), ("bo", 6, 8)]


def test_a_short_absence_is_one_appearance_and_a_long_one_makes_two(watch, face):
    here, there, gone = scene((face("bo"), 40, 60)), scene((face("bo", 5), 300, 90)), scene()
    frames = [here] * 5 + [gone] * 5 + [there] * 5 + [gone] * 15 + [here] * 5
    assert spans(watch(clip_of(frames, rate=5))) == [("bo", 0, 14), ("bo", 30, 34)]


def test_like_frames_make_nobody_surer(watch, face, model, vision):
    frame = scene((face("stranger"), 200, 60))
    (alone,) = model.identify([vision.read_probe(encoded(frame), "photo")[0].sample])
    for count in (1, 30):
        (track,) = watch([frame] * count)
        pooled = track.identification
        assert track.sightings == count
        assert pooled.confidence == pytest.approx(alone.confidence, rel=0.02)
        assert pooled.patches.weight == pytest.approx(alone.patches.weight, abs=1e-4)


def test_the_best_frame_is_the_sharp_one(watch, face):
    sharp = scene((face("cy"), 200, 60))
    frames = [cv2.GaussianBlur(sharp, (0, 0), blur) for blur in (3, 3, 2.5, 0.1, 3, 3, 3, 3)]
    (track,) = watch(frames)
    assert (track.identification.subject, track.best_frame) == ("cy", 3)


def test_a_clip_is_looked_at_a_few_times_a_second_and_little_is_embedded(model, vision, face):
    embedded = []

    def network(faces):
        embedded.extend(faces)
        return vision.embedder.embed(faces)

    counting = replace(vision, embedder=replace(vision.embedder, network=lambda: network))
    counting = replace(counting, embedders=())
    frames = (scene((face("ada"), 20 + n, 60)) for n in range(300))
    (track,) = Tracker(model, counting, open_clip(clip_of(frames, rate=30))).run()
    assert (track.identification.subject, track.sightings) == ("ada", 51)
    assert len(embedded) <= 5


@pytest.mark.parametrize(("scale", "shown"), [(1, 7), (0.4, 31)])
@pytest.mark.parametrize("start", [37, 95])
def test_a_brief_appearance_in_a_long_clip_is_found(watch, face, scale, shown, start):
    visitor = cv2.resize(face("ada"), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    empty, visited = scene(size=(1280, 720)), scene((visitor, 700, 300), size=(1280, 720))
    frames = (visited if start <= n < start + shown else empty for n in range(150))
    (track,) = watch(clip_of(frames, rate=30))
    assert track.identification.candidates[0].subject == "ada"
    assert start <= track.first_frame <= track.last_frame < start + shown


def test_a_still_and_empty_scene_is_searched_once(model, vision):
    scanned = []

    class Counting:
        confirm = vision.finder.detector().confirm

        def scan(self, pixels):
            scanned.append(pixels)
            return vision.finder.detector().scan(pixels)

    counting = replace(vision, finder=replace(vision.finder, detector=Counting))
    Tracker(model, counting, [encoded(scene())]).run()
    for_one_frame = len(scanned)
    assert Tracker(model, counting, open_clip(clip_of([scene()] * 200))).run() == []
    assert len(scanned) == 2 * for_one_frame > 0


def test_no_face_gives_no_track(watch):
    assert watch([scene()] * 2) == []


def test_faces_are_followed_without_the_weights(haar_vision, orl, face):
    order = ["ada", "bo"]
    frames = [encoded(scene((face(name), 100 + 9 * n, 60))) for name in order for n in range(3)]
    tracks = Tracker(trained(haar_vision, orl), haar_vision, frames).run()
    found = [(t.identification.candidates[0].subject, t.first_frame, t.last_frame) for t in tracks]
    assert found == [("ada", 0, 2), ("bo", 3, 5)]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_answers_for_a_track_and_is_no_surer_than_of_its_best_frame(
    method, haar_vision
):
    model = train(generated_gallery(people=4, shots=3), method, input="crop")
    crops = [generated_face(person, shot) for person in (2, 77) for shot in (7, 8, 9)]
    known, stranger = Tracker(model, haar_vision, list(map(encoded, crops))).run()
    assert known.identification.candidates[0].subject == "person-2"
    assert (stranger.identification.subject, stranger.first_frame) == (None, 3)
    surest = max(each.confidence for each in model.identify(crops[3:]))
    assert stranger.identification.confidence <= surest + 0.01


def test_blank_crops_are_nobody(haar_vision):
    blank = np.full((64, 56), 90, np.uint8)
    model = train(generated_gallery(people=2, shots=2) | {"wall": [blank]}, input="crop")
    tracks = Tracker(model, haar_vision, [encoded(blank)] * 2).run()
    assert {track.identification.confidence for track in tracks} == {0}


def test_an_unreadable_frame_is_named(model, vision):
    with pytest.raises(InputError, match="Frame 1: The file is not an image"):
        Tracker(model, vision, [encoded(scene()), b"text"]).run()


@pytest.mark.parametrize("people", [[1, 2, 3], [1] * 81])
def test_too_many_appearances_or_sightings_are_refused(people, haar_vision):
    model = train(generated_gallery(people=2, shots=2), "nn", input="crop")
    frames = [encoded(generated_face(person)) for person in people]
    with pytest.raises(LimitError, match="2 appearances, or of 80 faces"):
        Tracker(model, replace(haar_vision, limits=ImageLimits(max_faces=2)), frames).run()


def test_each_sitter_before_a_real_webcam_is_one_track(model, vision, shared_data):
    sittings = [
        sorted(shared_data.glob(f"nuaa/{person}/session3-*")) for person in ("0004", "0010")
    ]
    frames = [file.read_bytes() for sitting in sittings for file in sitting]
    large = [track for track in Tracker(model, vision, frames).run() if track.face.box.height > 120]
    assert spans(large) == [(None, 0, 29), (None, 30, 59)]
