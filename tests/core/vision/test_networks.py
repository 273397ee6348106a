"""Both networks are rebuilt for speed, so each is held to the file as published."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import onnx
import pytest

from patchface.vision import open_vision
from patchface.vision.weights import SFACE, YUNET
from tests.support.faces import encoded, orl_face, photo_of


def test_sface_gives_the_published_graphs_vectors(vision, weights, orl):
    from patchface.vision.runtime import open_session

    published = onnx.load(weights / SFACE.name)
    del published.graph.input[1:]
    session = open_session(published)
    real = vision.read_probe(encoded(photo_of(orl_face(orl, 1))), "photo")[0].sample
    noise = np.random.default_rng(0).integers(0, 256, real.shape, np.uint8)
    faces = np.stack([real, noise, 0 * real])
    for face, vector in zip(faces, vision.embedder.embed(faces), strict=True):
        (expected,) = session.run(None, {"data": np.float32(face.transpose(2, 0, 1)[None])})[0]
        assert np.allclose(vector, expected / np.linalg.norm(expected), atol=1e-4)
    assert vision.embedder.embed(faces[:0]).shape == (0, 128)


def test_yunet_sees_what_opencv_sees(weights, orl):
    from patchface.vision.yunet import YuNet

    photo = photo_of(*(orl_face(orl, person) for person in (1, 2, 5)), scale=[0.4, 1, 2.5])
    opencv = cv2.FaceDetectorYN.create(str(weights / YUNET.name), "", photo.shape[1::-1], 0.6)
    expected = opencv.detect(photo[..., ::-1].copy())[1]
    faces = YuNet(YUNET.read(weights)).scan(photo, 0.6)
    assert len(faces) == 3
    for face, row in zip(faces, expected, strict=True):
        assert face.probability == pytest.approx(row[-1], abs=1e-3)
        assert np.allclose(face.box(photo.shape[1::-1]), row[:4], atol=0.05 * row[3])


@pytest.mark.parametrize("folder", ["weights", "no_weights"])
def test_threads_that_share_a_cold_vision_get_the_same_faces(request, folder, orl):
    vision = open_vision(request.getfixturevalue(folder))
    photos = [encoded(photo_of(orl_face(orl, n), scale=1 + n / 10)) for n in range(1, 9)]

    def read(photo):
        return vision.read_probe(photo, "photo")[0].sample

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(read, photos))
    assert np.array_equal(together, [read(photo) for photo in photos])


def test_the_runtime_keeps_no_telemetry(weights, tmp_path):
    script = "import sys; from patchface.vision import open_vision; open_vision(sys.argv[1]).warm()"
    environment = {"HOME": str(tmp_path), "PATH": os.environ["PATH"], "OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([sys.executable, "-c", script, weights], env=environment, check=True)
    assert list(tmp_path.iterdir()) == []


def test_importing_the_library_leaves_opencv_s_threads_alone():
    script = (
        "import cv2; cv2.setNumThreads(3); import patchface.estimator; print(cv2.getNumThreads())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "3"
