import base64
from concurrent.futures import ThreadPoolExecutor

import pytest

from patchface_service.schemas.sequences import SequenceIdentification
from tests.support.clips import clip_of, scene
from tests.support.faces import encoded, orl_face, photo_of
from tests.support.service import enrol, in_process, ok, parts, refusal

ROUTE = "/identify/sequence"


@pytest.fixture(scope="module")
def http(tmp_path_factory, weights, orl):
    home = tmp_path_factory.mktemp("sequences") / "home"
    with in_process(home, weights, max_video_seconds=5, threads=1) as http:
        for name, person in {"ada": 2, "bo": 5}.items():
            enrol(http, name, *(photo_of(orl_face(orl, person, shot)) for shot in (1, 2, 4)))
        yield http


@pytest.fixture(scope="module")
def frames(orl):
    return [scene((orl_face(orl, who, 3), 100 + 9 * n, 60)) for who in (5, 21) for n in range(4)]


def spans(response):
    answer = SequenceIdentification.model_validate(ok(response))
    return [(track.subject, track.first_frame, track.last_frame) for track in answer.tracks]


def test_frames_and_clips_give_the_same_tracks_however_they_are_sent(http, frames):
    clip, stream = clip_of(frames), clip_of(frames, "mpjpeg", "mjpeg")
    requests = [
        {"files": parts(*frames)},
        {"json": {"images": [base64.b64encode(encoded(frame)).decode() for frame in frames]}},
        {"files": {"video": ("door.mp4", clip)}},
        {"files": {"video": (None, clip)}},
        {"json": {"video": "data:video/mp4;base64," + base64.b64encode(clip).decode()}},
        {"content": clip},
        {"content": stream},
        {"content": clip_of(frames, "mjpeg", "mjpeg")},
    ]
    # More at once than there are threads.
    with ThreadPoolExecutor(4) as pool:
        for response in pool.map(lambda request: http.post(ROUTE, **request), requests):
            assert spans(response) == [("bo", 0, 3), (None, 4, 7)]


def test_a_track_has_its_times_and_its_best_frames_box_and_patches(http, frames):
    answer = ok(http.post(ROUTE, content=clip_of(frames, rate=4)))
    bo, stranger = answer["tracks"]
    assert (answer["frames"], bo["start"], bo["end"], stranger["start"]) == (8, 0, 0.75, 1)
    assert abs(bo["box"]["x"] - (100 + 9 * bo["best_frame"])) < 20
    weights = sum(patch["weight"] for patch in bo["patches"]) + bo["embedding_weight"]
    assert weights == pytest.approx(1, abs=1e-3)


def test_options_apply(http, frames):
    options = {"top_k": 1, "patches": False, "threshold": 0}
    (track,) = ok(http.post(ROUTE, params=options, files=parts(frames[-1])))["tracks"]
    assert (len(track["candidates"]), track["patches"], track["start"]) == (1, [], None)
    assert track["subject"] is not None


def test_bad_input_is_refused_with_its_cause(http, frames):
    clip = clip_of(frames)
    video = [("video", ("door.mp4", clip))]
    cases = [
        ({"content": clip[: len(clip) // 2]}, (422, "invalid_video")),
        ({"files": {"video": ("a.m3u8", b"#EXTM3U\ndoor.mp4\n")}}, (422, "invalid_video")),
        ({"content": clip_of(frames, rate=1)}, (413, "video_too_long")),
        ({"files": video * 2}, (422, "several_videos")),
        ({"files": video + parts(frames[0])}, (422, "several_videos")),
        ({"files": parts(frames[0], b"junk")}, (422, "invalid_image")),
        ({"json": {"vector": [1, 2]}}, (422, "wrong_input")),
        ({"json": {}}, (422, "no_image")),
        ({"files": video, "params": {"top_k": 5000}}, (422, "top_k_too_large")),
    ]
    for request, expected in cases:
        assert refusal(http.post(ROUTE, **request)) == expected
    assert "/identify/sequence" in http.post("/identify", files=parts(clip)).json()["detail"]
