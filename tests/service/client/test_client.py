import socket
import uuid

import numpy as np
import pytest
from PIL import Image

from patchface.errors import InputError, PatchfaceError
from patchface_service.client import Client, ServerError
from tests.support.faces import encoded, generated_face
from tests.support.service import ServerProcess


def face(person, shot=0):
    return encoded(generated_face(person, shot))


@pytest.fixture(scope="module")
def server(home, no_weights):
    with ServerProcess(home, no_weights) as server:
        yield server


@pytest.fixture
def client(server):
    with Client(server.url, gallery=uuid.uuid4().hex) as client:
        client.put_gallery("crop")
        yield client


@pytest.fixture
def enrolled(client):
    for person, name in enumerate(["ada", "bob", "cy"]):
        client.enroll(name, *(face(person, shot) for shot in range(3)))
    return client


def test_images_go_as_bytes_or_paths(enrolled, tmp_path):
    path = tmp_path / 'Zoë "1".png'
    path.write_bytes(face(1, 7))
    for probe in (face(1, 7), path, str(path)):
        (found,) = enrolled.identify(probe, top_k=2, patches=False).faces
        assert (found.candidates[0].subject, len(found.candidates), found.patches) == ("bob", 2, [])


def test_arrays_and_pillow_images_answer_as_their_files_do(enrolled):
    pixels = generated_face(1, 7)
    for probe in (pixels, pixels / 255, np.dstack([pixels] * 3), Image.fromarray(pixels)):
        assert enrolled.identify(probe) == enrolled.identify(face(1, 7))
    with pytest.raises(InputError, match="from 0 to 1"):
        enrolled.identify(pixels.astype(float))


def test_vectors_go_as_lists_or_arrays(client):
    client.put_gallery("vector")
    client.enroll("ada", [1, 0, 0], np.array([0.9, 0.1, 0], np.float32))
    client.enroll("bob", (0, 1, 0))
    assert client.identify(np.array([0.1, 1, 0])).faces[0].candidates[0].subject == "bob"
    with pytest.raises(InputError, match="NaN"):
        client.identify([1, float("nan"), 0])


def test_a_batch_answers_in_order(enrolled):
    good, bad = enrolled.identify_batch(face(2, 5), b"junk").results
    assert good.faces[0].candidates[0].subject == "cy"
    assert bad.error.code == "invalid_image"


def test_verify_and_explain(enrolled):
    assert enrolled.verify("ada", face(0)).verified
    assert not enrolled.verify("ada", face(1)).verified
    assert enrolled.explain(face(0)).startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["a/b", "..", ".", "50%2F?x#y", 'O\'Neil "Jr"', "李 雷"])
def test_any_name_addresses_its_own_person(client, name):
    client.enroll("other", face(1))
    (sample,) = client.enroll(name, face(0)).samples
    assert client.get_subject(name).name == name
    assert [each.id for each in client.samples(name)] == [sample.id]
    client.rename_subject(name, f"{name}!")
    client.delete_subject(f"{name}!")
    assert [subject.name for subject in client.subjects()] == ["other"]


def test_samples_are_listed_fetched_and_deleted(enrolled):
    (sample,) = enrolled.samples("bob", offset=2, limit=1)
    assert enrolled.get_sample(sample.id) == sample
    assert enrolled.sample_image(sample.id).startswith(b"\x89PNG")
    enrolled.delete_sample(sample.id)
    assert enrolled.get_gallery().samples == 8


def test_models_are_trained_rolled_back_and_moved(enrolled, server, tmp_path):
    first, second = enrolled.train("nn"), enrolled.train("nn", {"seed": 1})
    assert [job.id for job in enrolled.jobs()] == [second.id, first.id]
    assert enrolled.activate_model(first.model).pinned
    enrolled.delete_model(second.model)
    assert [model.id for model in enrolled.models()] == [first.model]

    enrolled.export_model(first.model, tmp_path / "model")
    assert (tmp_path / "model").stat().st_mode & 0o077 == 0
    with Client(server.url, gallery="imported") as other:
        other.put_gallery()
        assert other.import_model(tmp_path / "model").report.people == 3


def test_waiting_for_a_cancelled_job_raises(enrolled):
    job = enrolled.cancel_job(enrolled.start_training().id)
    with pytest.raises(PatchfaceError, match="cancelled"):
        enrolled.wait(job.id)


def test_an_error_carries_the_servers_cause(enrolled):
    with pytest.raises(ServerError, match="already enrolled as 'ada'") as raised:
        enrolled.enroll("eve", face(5), face(0))
    error = raised.value
    assert (error.status, error.code, error.facts["index"]) == (409, "duplicate_image", 1)


def test_status(client):
    assert client.health().detector == "haar"
    assert client.ready().status == "ready"
    assert "# TYPE patchface_" in client.metrics()


def test_faces_for_this_machine_bypass_a_proxy(server, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent_proxy:
        monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{silent_proxy.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        assert Client(server.url, timeout=5).health().status == "ok"
