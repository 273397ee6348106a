import re

import pytest
from fastapi.routing import iter_route_contexts
from fastapi.testclient import TestClient

from patchface.errors import InputError
from patchface_service import server
from patchface_service.guards.rules import COMPREFACE, RULES
from patchface_service.schemas.keys import KeyRequest
from patchface_service.server.app import create_app
from tests.support.faces import generated_face
from tests.support.service import (
    enrol,
    eventually,
    files_holding,
    in_process,
    ok,
    parts,
    refusal,
    settings_for,
)

PUBLIC = {"/", "/docs", "/openapi.json", "/health", "/ready"}
ANY_KEY = {"GET /galleries", "GET /galleries/{name}", "GET /metrics", "GET /key", "POST /preview"}
IDENTIFY = {
    "POST /identify",
    "POST /identify/batch",
    "POST /identify/sequence",
    "POST /verify",
    "POST /explain",
}
NO_GALLERY = {"POST /detect", "POST /compare"}
IDENTIFY |= NO_GALLERY
NO_GALLERY |= {"GET /key", "POST /preview"}
ENROLL = {"POST /enroll", "GET /subjects", "GET /subjects/{name}", "GET /samples"}
ENROLL |= {"GET /samples/{id}"}


def bearer(key):
    return {"Authorization": f"Bearer {key['key']}"}


def new_key(http, *scopes, gallery=None):
    return ok(http.post("/keys", json={"name": "test", "scopes": scopes, "gallery": gallery}))


def routes_of(app):
    routes = iter_route_contexts(app.routes)
    return {
        f"{method} {route.path_format}"
        for route in routes
        for method in (route.methods or {"GET"}) - {"HEAD"}
    }


def call(http, route, headers, **query):
    """With nothing that it could act on."""
    method, template = route.split()
    return http.request(method, re.sub(r"{\w+}", "absent", template), headers=headers, params=query)


@pytest.fixture(scope="module")
def admin(home, no_weights):
    """ada is in `default`, and bo in `shop`. Jobs stay queued."""
    with in_process(home, no_weights, run_jobs=False) as http:
        http.headers.update(bearer(new_key(http, "admin")))
        for person, (gallery, name) in enumerate({"default": "ada", "shop": "bo"}.items()):
            ok(http.put(f"/galleries/{gallery}", json={"input": "crop"}))
            enrol(http, name, generated_face(person), gallery=gallery)
        yield http


@pytest.fixture(scope="module")
def private_routes(admin):
    return {
        route
        for route in routes_of(admin.app)
        if route.split()[1] not in PUBLIC and "/console/" not in route and "/api/v1/" not in route
    }


def test_every_route_has_a_rule_and_every_rule_a_route(admin):
    assert routes_of(admin.app) == RULES.keys()


def test_a_route_without_a_rule_is_closed(tmp_path, no_weights):
    app = create_app(settings_for(tmp_path, no_weights))
    app.get("/forgotten")(lambda: "secret")
    with TestClient(app, base_url="http://127.0.0.1") as http:
        assert refusal(http.get("/forgotten")) == (403, "route_closed")
        admin = bearer(new_key(http, "admin"))
        assert refusal(http.get("/forgotten", headers=admin)) == (403, "route_closed")


def test_only_the_pages_and_probes_answer_without_a_valid_key(admin, private_routes):
    for route in private_routes:
        missing = call(admin, route, {"Authorization": ""})
        assert refusal(missing) == (401, "missing_key"), route
        assert missing.headers["WWW-Authenticate"] == "Bearer"
        assert refusal(call(admin, route, bearer({"key": "pf_0"}))) == (401, "unknown_key"), route
    assert admin.head("/subjects", headers={"Authorization": ""}).status_code == 401
    for path in PUBLIC:
        eventually(lambda path=path: admin.get(path, headers={"Authorization": ""}).is_success)


@pytest.mark.parametrize(
    ("scopes", "opened"),
    [(["identify"], IDENTIFY), (["enroll"], ENROLL), (["identify", "enroll"], IDENTIFY | ENROLL)],
)
def test_a_scope_opens_its_routes_and_no_others(admin, private_routes, scopes, opened):
    headers = bearer(new_key(admin, *scopes))
    passed = {route for route in private_routes if call(admin, route, headers).status_code != 403}
    assert passed == opened | ANY_KEY


def test_a_key_can_read_its_own_description_but_not_its_secret(admin, tmp_path, no_weights):
    key = new_key(admin, "enroll", gallery="shop")
    own = ok(admin.get("/key", headers=bearer(key)))["key"]
    assert own == {name: value for name, value in key.items() if name != "key"}
    with in_process(tmp_path, no_weights, run_jobs=False) as keyless:
        assert ok(keyless.get("/key")) == {"key": None}


def test_a_tied_key_is_refused_on_every_other_gallery(admin, private_routes):
    headers = bearer(new_key(admin, "admin", gallery="shop"))
    for route in (
        private_routes - NO_GALLERY - {"GET /galleries", "GET /jobs/{id}", "POST /jobs/{id}/cancel"}
    ):
        for query in (["default"], [], ["shop", "default"], ["default", "shop"], ["shop", ""]):
            answer = call(admin, route, headers, gallery=query)
            assert refusal(answer) == (403, "wrong_gallery"), (route, query)
    for path in ("/galleries/default?gallery=shop", "/keys?gallery=shop", "/metrics?gallery=shop"):
        assert refusal(admin.get(path, headers=headers)) == (403, "wrong_gallery")
    spelt_out = admin.get("/subjects?gallery=shop&g%61llery=default", headers=headers)
    assert refusal(spelt_out) == (403, "wrong_gallery")


def test_a_tied_key_sees_only_its_gallerys_listings_jobs_and_samples(admin):
    headers = bearer(new_key(admin, "admin", gallery="shop"))

    def get(path):
        return admin.get(f"{path}?gallery=shop", headers=headers)

    assert [each["name"] for each in ok(get("/galleries"))["galleries"]] == ["shop"]
    assert [each["name"] for each in ok(get("/subjects"))["subjects"]] == ["bo"]
    theirs, ours = (ok(admin.post(f"/train?gallery={name}"))["id"] for name in ("default", "shop"))
    assert ok(get(f"/jobs/{ours}"))["gallery"] == "shop"
    assert refusal(get(f"/jobs/{theirs}")) == (403, "wrong_gallery")
    assert admin.post(f"/jobs/{theirs}/cancel?gallery=shop", headers=headers).status_code == 403
    assert ok(admin.get(f"/jobs/{theirs}"))["status"] == "queued"
    sample = ok(admin.get("/samples"))["samples"][0]["id"]
    assert get(f"/samples/{sample}/image").status_code == 404
    assert admin.delete(f"/samples/{sample}?gallery=shop", headers=headers).status_code == 404


def test_on_comprefaces_routes_the_key_selects_the_gallery(admin):
    def send(method, path, key, **options):
        headers = {"Authorization": ""} | ({"x-api-key": key} if key else {})
        answer = admin.request(method, f"{COMPREFACE}{path}", headers=headers, **options)
        return answer.status_code, answer.json()

    tied, untied = (new_key(admin, "enroll", gallery=name)["key"] for name in ("shop", None))
    assert send("GET", "/subjects?gallery=default", tied) == (200, {"subjects": ["bo"]})
    assert send("GET", "/subjects", untied) == (200, {"subjects": ["ada"]})
    for key, status, code in [(None, 400, 20), ("mistyped", 404, 10)]:
        answer = send("GET", "/subjects", key)
        assert (answer[0], answer[1]["code"]) == (status, code)
    assert send("DELETE", "/subjects", tied)[0] == 403


def test_a_key_is_shown_once_and_stored_only_as_a_hash(admin, home):
    key = new_key(admin, "identify")
    listing = admin.get("/keys").text
    assert key["id"] in listing
    assert key["key"] not in listing
    assert files_holding(home, key["id"])
    assert not files_holding(home, key["key"], bytes.fromhex(key["key"].removeprefix("pf_")))


def test_a_revoked_key_stops_at_once(admin):
    key = new_key(admin, "identify")
    request = {"files": parts(generated_face(0)), "headers": bearer(key)}
    ok(admin.post("/identify", **request))
    ok(admin.delete(f"/keys/{key['id']}"))
    assert refusal(admin.post("/identify", **request)) == (401, "unknown_key")
    assert refusal(admin.delete(f"/keys/{key['id']}")) == (404, "unknown_key_id")


def test_nobody_can_lock_themselves_out_or_reopen_the_service(tmp_path, no_weights):
    with in_process(tmp_path, no_weights) as http:
        for weak in ({"scopes": ["identify"]}, {"scopes": ["admin"], "gallery": "default"}):
            assert refusal(http.post("/keys", json={"name": "a"} | weak))[1] == "admin_key_needed"
        first = new_key(http, "admin")
        http.headers.update(bearer(first))
        assert refusal(http.delete(f"/keys/{first['id']}")) == (409, "admin_key_needed")
        http.headers.update(bearer(new_key(http, "admin")))
        ok(http.delete(f"/keys/{first['id']}"))


def test_a_lost_key_is_replaced_through_the_database(admin, home, no_weights, tmp_path):
    request = KeyRequest(name="recovered", scopes=["admin"])
    with pytest.raises(InputError, match="no patchface data"):
        server.create_key(settings_for(tmp_path, no_weights), request)
    key = server.create_key(settings_for(home, no_weights), request)
    eventually(lambda: admin.get("/keys", headers=bearer(dict(key))).is_success)


@pytest.mark.parametrize("settings", [{"host": "0.0.0.0"}, {"host": "::"}, {"require_keys": True}])
def test_beyond_loopback_it_is_closed_and_makes_one_admin_key(tmp_path, no_weights, settings):
    with in_process(tmp_path, no_weights, **settings) as http:
        assert refusal(http.post("/keys", json={"name": "a", "scopes": ["admin"]}))[0] == 401
        keyring = http.app.state.service.keys
        ok(http.get("/keys", headers=bearer(dict(keyring.create_first()))))
        assert keyring.create_first() is None


def test_the_switch_turns_keys_off_even_when_there_are_some(tmp_path, no_weights):
    with in_process(tmp_path, no_weights) as http:
        new_key(http, "admin")
    with in_process(tmp_path, no_weights, host="0.0.0.0", require_keys=False) as http:
        ok(http.get("/subjects"))
        answer = http.post("/keys", json={"name": "b", "scopes": ["admin"]})
        assert refusal(answer) == (409, "keys_are_off")
