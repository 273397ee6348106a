import pytest

from patchface.errors import InputError
from tests.support.clips import clip_of, scene
from tests.support.faces import encoded, orl_face, photo_of, write_gallery

PEOPLE = {"ada": 2, "bo": 5}


@pytest.fixture
def photos(orl, tmp_path):
    gallery = {
        name: [photo_of(orl_face(orl, person, shot)) for shot in (1, 2, 3)]
        for name, person in PEOPLE.items()
    }
    return write_gallery(tmp_path / "photos", gallery)


@pytest.fixture
def frames(orl):
    return [scene((orl_face(orl, who, 3), 99 + n, 60)) for who in (2, 5) for n in range(3)]


@pytest.fixture
def clip(frames, tmp_path):
    (tmp_path / "DOOR.MOV").write_bytes(clip_of(frames, "mov", rate=2))
    return tmp_path / "DOOR.MOV"


def test_identify_prints_who_appeared_and_when(patchface, photos, clip, weights, monkeypatch):
    monkeypatch.setenv("PATCHFACE_WEIGHTS", str(weights))
    model = clip.with_name("model.joblib")
    patchface("train", photos, "--out", model)
    lines = patchface("identify", clip, "--model", model).out.splitlines()
    assert [line.split()[1:4] for line in lines] == [
        ["FROM", "TO", "SUBJECT"],
        ["0:00.0", "0:01.0", "ada"],
        ["0:01.5", "0:02.5", "bo"],
    ]


def test_clips_and_images_go_to_the_server_in_order(patchface, client, photos, clip, frames):
    client.put_gallery("photo")
    patchface("enroll", photos)
    broken = clip.with_name("broken.mp4")
    broken.write_bytes(clip.read_bytes()[:500])
    result = patchface("identify", clip, photos / "bo" / "0.png", broken, "--json", code=1)
    watched, still, failed = result.json
    firsts = [track["candidates"][0]["subject"] for track in watched["tracks"] + still["faces"]]
    assert firsts == ["ada", "bo", "bo"]
    assert failed["error"]["code"] == "invalid_video"

    tracks = client.identify_sequence(*frames).tracks
    assert [(track.first_frame, track.last_frame) for track in tracks] == [(0, 2), (3, 5)]
    with pytest.raises(InputError, match="either frames"):
        client.identify_sequence(encoded(frames[0]), video=clip)
