import subprocess
import sys

import numpy as np
import pytest

from patchface.errors import InputError, LimitError
from patchface.sequences.clips import open_clip
from tests.support.clips import clip_of
from tests.support.faces import encoded

# Frame n is a grey of 6n.
FRAMES = [np.full((48, 64, 3), 6 * number, np.uint8) for number in range(40)]
KINDS = [
    ("mp4", "libx264"),
    ("mov", "libx265"),
    ("webm", "libvpx-vp9"),
    ("webm", "libvpx"),
    ("matroska", "libx264"),
    ("avi", "mjpeg"),
    ("mjpeg", "mjpeg"),
    ("mpjpeg", "mjpeg"),
]


def read_all(data):
    clip = open_clip(data)
    return list(clip.frames(range(len(clip))))


@pytest.mark.parametrize("kind", KINDS, ids="-".join)
def test_the_frames_that_are_asked_for_come_with_their_numbers_and_times(kind):
    clip, wanted = open_clip(clip_of(FRAMES, *kind)), [0, 5, 6, 17, 39]
    assert (len(clip), clip.seconds(25)) == (40, pytest.approx(1))
    read = [(number, round(pixels.mean() / 6)) for number, pixels in clip.frames(wanted)]
    assert read == [(number, number) for number in wanted]


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("quarters", range(4))
def test_a_clip_is_turned_as_its_phone_means_it(quarters, mirrored):
    stored = np.zeros((48, 64, 3), np.uint8)
    stored[:16, :32] = 255
    data = clip_of([stored], prepare=lambda s: s.set_display_rotation(90 * quarters, mirrored))
    shown = np.rot90(stored, quarters)[:, :: -1 if mirrored else 1]
    assert np.array_equal(read_all(data)[0][1] > 127, shown > 127)


def test_pixels_that_are_not_square_are_stretched():
    def wide(stream):
        stream.codec_context.sample_aspect_ratio = 2

    assert read_all(clip_of(FRAMES[:1], prepare=wide))[0][1].shape == (48, 128, 3)


def test_a_phones_ten_bit_hdr_is_read():
    def hlg(stream):
        coder = stream.codec_context
        coder.color_trc, coder.color_primaries, coder.colorspace = 18, 9, 9

    data = clip_of(FRAMES[20:22], "mov", "libx265", pixels="yuv420p10le", prepare=hlg)
    assert read_all(data)[0][1].mean() == pytest.approx(120, abs=6)


def test_recordings_that_state_no_length_are_read():
    assert len(read_all(clip_of(FRAMES, "webm", "libvpx", live="1"))) == 40
    assert len(read_all(clip_of(FRAMES, movflags="frag_keyframe+empty_moov"))) == 40
    assert len(read_all(clip_of(FRAMES, "mpjpeg", "mjpeg")[:-60])) == 39


@pytest.mark.parametrize("kind", KINDS[:6], ids="-".join)
def test_a_truncated_clip_is_refused_before_it_is_decoded(kind):
    noise = np.random.default_rng(0).integers(60, size=(50, 48, 64, 3), dtype=np.uint8)
    data = clip_of(noise, *kind)
    with pytest.raises(InputError, match="truncated or damaged"):
        open_clip(data[: len(data) // 2])


@pytest.mark.parametrize("kind", KINDS, ids="-".join)
def test_stray_bytes_give_frames_or_a_clear_refusal(kind):
    sound, rng = clip_of(FRAMES[:8], *kind), np.random.default_rng(0)
    refusals = set()
    for _ in range(40):
        data = np.frombuffer(sound, np.uint8).copy()
        data[rng.integers(len(data), size=12)] = rng.integers(256, size=12)
        try:
            assert read_all(data.tobytes())
        except InputError as error:
            refusals.add(error.code)
    assert "invalid_video" in refusals


def test_a_playlist_is_never_opened(tmp_path, monkeypatch):
    (tmp_path / "real.mp4").write_bytes(clip_of(FRAMES))
    monkeypatch.chdir(tmp_path)
    playlists = [
        "ffconcat version 1.0\nfile real.mp4\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:1.6,\nreal.mp4\n#EXT-X-ENDLIST\n",
        str(tmp_path / "real.mp4"),
    ]
    for data in [*map(str.encode, playlists), b"", encoded(FRAMES[0], "AVIF")]:
        with pytest.raises(InputError, match="not a clip in a supported format"):
            open_clip(data)


def test_other_codecs_are_refused():
    with pytest.raises(InputError, match="codec is not supported"):
        open_clip(clip_of(FRAMES, "matroska", "ffv1"))


def test_a_clip_past_a_limit_is_refused_before_it_is_decoded():
    assert len(open_clip(clip_of(FRAMES), max_seconds=1.6)) == 40
    with pytest.raises(LimitError, match=r"1\.5 seconds"):
        open_clip(clip_of(FRAMES), max_seconds=1.5)
    with pytest.raises(LimitError, match="30 frames"):
        open_clip(clip_of(FRAMES, rate=1000), max_seconds=0.25)
    with pytest.raises(LimitError, match="4000x2400"):
        open_clip(clip_of([np.zeros((2400, 4000, 3), np.uint8)], "mov", "mjpeg"))


PEAKS = """
import resource, sys
from pathlib import Path
from patchface.sequences.clips import open_clip
clip = open_clip(Path(sys.argv[1]).read_bytes())
for number, _ in clip.frames(range(len(clip))):
    if number in (20, len(clip) - 1):
        print(resource.getpagesize() * int(Path("/proc/self/statm").read_text().split()[1]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_does_not_grow_with_the_length(tmp_path):
    frame = np.zeros((720, 1280, 3), np.uint8)
    data = clip_of([frame] * 200, "mov", "mpeg4", prepare=lambda s: s.set_display_rotation(90))
    (tmp_path / "clip").write_bytes(data)
    printed = subprocess.check_output([sys.executable, "-c", PEAKS, tmp_path / "clip"])
    early, late = map(int, printed.split())
    assert late - early < 8 * frame.nbytes
