from patchface_service.server import backup, restore
from tests.support.service import in_process, ok, refusal, settings_for


def key_for(http, gallery):
    body = {"name": "test", "scopes": ["admin"], "gallery": gallery}
    return {"x-api-key": ok(http.post("/keys", json=body))["key"]}


def test_a_key_goes_with_its_gallery(tmp_path, no_weights):
    home, file = tmp_path / "home", tmp_path / "backup"
    with in_process(home, no_weights, run_jobs=False) as http:
        http.headers.update(key_for(http, None))
        for name in ("deleted", "kept"):
            ok(http.put(f"/galleries/{name}"))
        backup(settings_for(home, no_weights), file)
        ok(http.put("/galleries/displaced"))
        keys = {name: key_for(http, name) for name in ("default", "deleted", "kept", "displaced")}

        for name in ("default", "deleted"):
            ok(http.delete(f"/galleries/{name}"))
        ok(http.put("/galleries/deleted"))
        refused = http.get("/galleries/deleted", headers=keys["deleted"])
        assert refusal(refused) == (401, "unknown_key")

        restore(settings_for(home, no_weights), file)
        assert [key["gallery"] for key in ok(http.get("/keys"))["keys"]] == [
            None,
            "default",
            "kept",
        ]
