import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.support.faces import orl_face, photo_of
from tests.support.service import (
    enrol,
    eventually,
    gallery_state,
    identify,
    in_process,
    ok,
    parts,
    refusal,
    train,
)


def test_a_gallery_retrains_when_weights_arrive_and_says_so_when_they_vanish(
    tmp_path, weights, orl
):
    folder, probe = tmp_path / "weights", photo_of(orl_face(orl, 5, 3))
    with in_process(tmp_path / "home", folder, auto_train=True) as http:
        for person in (1, 5, 7):
            enrol(http, f"s{person}", *(photo_of(orl_face(orl, person, n)) for n in (1, 3, 5)))
        without = train(http)["model"]

        def retrained():
            assert identify(http, probe)["subject"] == "s5"
            return gallery_state(http)["model"] != without

        shutil.copytree(weights, tmp_path / "arriving").rename(folder)
        eventually(retrained)
        newest = ok(http.get("/models"))["models"][0]
        assert newest["embedding"] == ok(http.get("/health"))["embedding"] is not None
        assert identify(http, probe)["embedding_weight"] > 0

    shutil.rmtree(folder)
    with in_process(tmp_path / "home", folder, auto_train=True) as http:
        assert refusal(http.post("/identify", files=parts(probe))) == (503, "weights_missing")
        ok(http.post(f"/models/{without}/activate"))
        assert identify(http, probe)["subject"] == "s5"
    assert not folder.exists()


def test_the_first_start_downloads_the_weights_without_waiting(tmp_path, weights, monkeypatch):
    released = threading.Event()

    class StandInHub(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            released.wait(30)
            return str(weights / Path(path).name)

    with ThreadingHTTPServer(("127.0.0.1", 0), StandInHub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        monkeypatch.setattr(
            "patchface_service.storage.weights.default_weights_folder", lambda: tmp_path
        )
        with in_process(tmp_path / "home", weights=None) as http:
            assert "weights pull" in ok(http.get("/health"))["notice"]
            released.set()
            eventually(lambda: ok(http.get("/health"))["embedding"])
        hub.shutdown()
