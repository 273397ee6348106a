"""Both networks are rebuilt for speed, so each is held to the file as published."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import onnx
import pytest
from scipy.special import expit

from patchface.vision import open_vision
from patchface.vision.graph import Graph, planes
from patchface.vision.published import Published
from patchface.vision.runtime import Session
from patchface.vision.sface import build_sface
from patchface.vision.weights import SFACE, YUNET
from patchface.vision.yunet import YuNet
from patchface.vision.yunet_network import build_yunet, padded
from tests.support.faces import encoded, orl_face, photo_of


@pytest.fixture(scope="module")
def published_vector(weights):
    """The file as it is, on another runtime."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    published = onnx.load(weights / SFACE.name)
    del published.graph.input[1:]
    session = onnxruntime.InferenceSession(published.SerializeToString())

    def embed(face):
        (vector,) = session.run(None, {"data": np.float32(face.transpose(2, 0, 1)[None])})[0]
        return vector / np.linalg.norm(vector)

    return embed


def test_sface_is_rebuilt_as_the_published_function(vision, weights, orl, published_vector):
    graph = Graph((1, 112, 112), None)
    in_floats = Session(graph.model(build_sface(graph, Published(SFACE.read(weights)))))
    real = vision.read_probe(encoded(photo_of(orl_face(orl, 1))), "photo")[0].sample
    noise = np.random.default_rng(0).integers(0, 256, real.shape, np.uint8)
    for face in (real, noise, 0 * real):
        (vector,) = in_floats.run(planes(face))[0]
        expected = published_vector(face)
        assert np.allclose(vector / np.linalg.norm(vector), expected, atol=1e-4)


def test_yunet_is_rebuilt_as_the_published_function(weights, orl):
    photo = photo_of(orl_face(orl, 1))
    opencv = cv2.FaceDetectorYN.create(str(weights / YUNET.name), "", photo.shape[1::-1], 0.6)
    graph = Graph((1, -1, -1), None)
    in_floats = Session(graph.model(build_yunet(graph, Published(YUNET.read(weights)))))
    odds = in_floats.run(padded(photo))[0][0, :, :6:5]
    expected = opencv.detect(photo[..., ::-1].copy())[1][0, -1]
    assert np.sqrt(expit(odds).prod(axis=1)).max() == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("instructions", ["ALL", "AVX2"])
def test_int8_keeps_the_vectors_with_and_without_vnni(
    weights, orl, tmp_path, published_vector, instructions
):
    """ORL had no part in the ranges."""
    script = """if True:
        import sys, numpy, pathlib, patchface.vision
        vision, folder = patchface.vision.open_vision(sys.argv[1]), pathlib.Path(sys.argv[2])
        photos = [path.read_bytes() for path in folder.iterdir()]
        faces = numpy.stack([vision.read_probe(photo, "photo")[0].sample for photo in photos])
        numpy.savez(folder / "out.npz", faces=faces, vectors=vision.embedder.embed(faces))
    """
    for person in range(1, 6):
        (tmp_path / str(person)).write_bytes(encoded(photo_of(orl_face(orl, person))))
    environment = os.environ | {"ONEDNN_MAX_CPU_ISA": instructions}
    subprocess.run([sys.executable, "-c", script, weights, tmp_path], env=environment, check=True)
    out = np.load(tmp_path / "out.npz")
    expected = [published_vector(face) for face in out["faces"]]
    assert np.vecdot(out["vectors"], expected).min() > 0.99


def test_no_faces_give_no_vectors(vision):
    assert vision.embedder.embed(np.empty((0, 112, 112, 3), np.uint8)).shape == (0, 128)


def test_yunet_sees_what_opencv_sees(weights, orl):
    photo = photo_of(*(orl_face(orl, person) for person in (1, 2, 5)), scale=[0.4, 1, 2.5])
    opencv = cv2.FaceDetectorYN.create(str(weights / YUNET.name), "", photo.shape[1::-1], 0.6)
    expected = opencv.detect(photo[..., ::-1].copy())[1]
    faces = YuNet(YUNET.read(weights)).scan(photo, 0.6)
    assert len(faces) == 3
    for face, row in zip(faces, expected, strict=True):
        assert face.probability == pytest.approx(row[-1], abs=1e-2)  # in int8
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
    script = """if True:
        import sys, patchface.vision
        patchface.vision.open_vision(sys.argv[1]).warm()
        assert "openvino" in sys.modules
        assert not [name for name in sys.modules if "telemetry" in name]
    """
    environment = {"HOME": str(tmp_path), "PATH": os.environ["PATH"], "OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([sys.executable, "-c", script, weights], env=environment, check=True)
    assert list(tmp_path.iterdir()) == []


def test_importing_the_library_leaves_opencv_s_threads_alone():
    script = (
        "import cv2; cv2.setNumThreads(3); import patchface.estimator; print(cv2.getNumThreads())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "3"
