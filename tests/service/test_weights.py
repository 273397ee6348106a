import shutil

from tests.support.faces import orl_face, photo_of
from tests.support.hub import stand_in_hub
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
    monkeypatch.setattr(
        "patchface_service.storage.weights.default_weights_folder", lambda: tmp_path
    )
    with stand_in_hub({path.name: path.read_bytes() for path in weights.glob("*.onnx")}) as hub:
        hub.open.clear()
        with in_process(tmp_path / "home", weights=None) as http:
            assert "weights pull" in ok(http.get("/health"))["notice"]
            hub.open.set()
            eventually(lambda: ok(http.get("/health"))["embedding"])
