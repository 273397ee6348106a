"""Detection and verification through CompreFace's SDK, and the routes on images, which it lacks."""

import base64

import pytest

from patchface_service.guards.rules import COMPREFACE
from tests.support.faces import generated_face
from tests.support.service import enrol, in_process, ok

KEY = {"x-api-key": "any"}


@pytest.fixture
def sdk(server):
    compreface = pytest.importorskip("compreface", reason="`make dev` installs CompreFace's SDK")
    domain, _, port = server.url.rpartition(":")
    return compreface.CompreFace(domain, port, {"det_prob_threshold": 0.8, "status": False})


def test_detection(sdk, server, photo):
    detection = sdk.init_face_detection("any")
    assert [set(each) for each in detection.detect(photo(1, 5))["result"]] == [{"box"}] * 2
    options = {"limit": 1, "face_plugins": "age,landmarks,calculator"}
    (face,) = detection.detect(photo(1, 5, scale=[1.4, 2]), options)["result"]
    assert all(
        max(face["box"]["x_min"], 229) < x < face["box"]["x_max"] for x, _ in face["landmarks"]
    )
    assert ("embedding" in face) == bool(ok(server.http.get("/health"))["embedding"])
    assert detection.detect(b"junk")["code"] == 21


def test_verification(sdk, server, photo):
    verification = sdk.init_face_verification("any")
    source, target = photo(5), photo(10, 5, shot=2, scale=[2, 1.5])
    answer = verification.verify(source, target)
    (result,) = answer["result"]
    stranger, same = (each["similarity"] for each in result["face_matches"])
    assert stranger < 0.4 < 0.6 <= same
    assert result["source_image_face"]["box"]["probability"] >= 0.8
    assert verification.verify(target, source)["code"] == 31

    body = {"source_image": source, "target_image": target}
    body = {name: base64.b64encode(image).decode() for name, image in body.items()}
    path = "/api/v1/verification/verify"
    assert ok(server.http.post(path, json=body, headers=KEY)) == answer
    del body["target_image"]
    assert server.http.post(path, json=body, headers=KEY).json()["code"] == 34


def test_images_are_downloaded_and_deleted_only_by_an_admin_of_their_gallery(tmp_path, no_weights):
    with in_process(tmp_path, no_weights, run_jobs=False) as http:

        def new_key(scope, gallery=None):
            request = {"name": "test", "scopes": [scope], "gallery": gallery}
            return ok(http.post("/keys", json=request))["key"]

        ids = {}
        for gallery in ("default", "shop"):
            ok(http.put(f"/galleries/{gallery}", json={"input": "crop"}))
            added = enrol(http, "ada", *(generated_face(0, n) for n in range(3)), gallery=gallery)
            ids[gallery] = [each["id"] for each in added["samples"]]
        first, second, third = ids["shop"]
        stored = http.get(f"/samples/{first}/image?gallery=shop").content
        http.headers["x-api-key"] = new_key("admin")
        shop, weak = new_key("admin", "shop"), new_key("enroll", "shop")
        del http.headers["x-api-key"]

        def downloads(key, id):
            by_header = http.get(f"{COMPREFACE}/faces/{id}/img", headers={"x-api-key": key})
            return by_header, http.get(f"/api/v1/static/{key}/images/{id}")

        assert [each.content for each in downloads(shop, first)] == [stored] * 2
        assert [each.json()["code"] for each in downloads(shop, ids["default"][0])] == [44] * 2
        assert [each.json()["code"] for each in downloads("pf_0", first)] == [10] * 2
        assert [each.status_code for each in downloads(weak, first)] == [403] * 2

        def delete(key, sent):
            return http.post(f"{COMPREFACE}/faces/delete", json=sent, headers={"x-api-key": key})

        assert delete(weak, [first]).status_code == 403
        assert delete(shop, {"ids": [first]}).json()["code"] == 33
        deleted = ok(delete(shop, [first, "absent", ids["default"][0], second, first]))
        assert deleted == [{"image_id": id, "subject": "ada"} for id in (first, second)]
        left = ok(http.get(f"{COMPREFACE}/faces", headers={"x-api-key": shop}))["faces"]
        assert [each["image_id"] for each in left] == [third]
