import pytest

from tests.support.service import in_process, ok, refusal


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "localhost:8000"},
        {"Host": "LOCALHOST"},
        {"Host": "[::1]:8000", "Origin": "http://[::1]:8000"},
        {"Host": "127.0.0.1:9", "Origin": "http://127.0.0.1:9", "Sec-Fetch-Site": "same-origin"},
        {"Sec-Fetch-Site": "none"},
    ],
)
def test_this_machines_programs_and_the_console_need_no_key(app_client, headers):
    ok(app_client.get("/subjects", headers=headers))


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"Host": "other.example", "Origin": "http://other.example"}, "foreign_host"),
        ({"Host": "localhost.other.example"}, "foreign_host"),
        ({"Host": "127.0.0.1.other.example"}, "foreign_host"),
        ({"Host": "192.0.2.7:8000"}, "foreign_host"),
        ({"Host": "[::1"}, "foreign_host"),
        ({"Origin": "https://other.example"}, "foreign_origin"),
        ({"Origin": "http://127.0.0.1:3000"}, "foreign_origin"),
        ({"Origin": "null"}, "foreign_origin"),
        ({"Sec-Fetch-Site": "cross-site"}, "foreign_origin"),
        ({"X-Forwarded-For": "127.0.0.1"}, "proxied_request"),
        ({"Forwarded": "for=192.0.2.7"}, "proxied_request"),
        ({"X-Real-IP": "192.0.2.7"}, "proxied_request"),
        ({"Via": "1.1 proxy"}, "proxied_request"),
    ],
)
def test_other_sites_and_proxies_are_refused(app_client, headers, code):
    assert refusal(app_client.put("/galleries/planted", headers=headers)) == (403, code)
    assert app_client.get("/galleries/planted").status_code == 404


def test_another_site_may_link_to_the_console(app_client):
    assert app_client.get("/", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 200


def test_a_container_without_keys_answers_to_addresses_and_listed_names(tmp_path, no_weights):
    settings = {"host": "0.0.0.0", "require_keys": False, "allowed_hosts": "Faces, nas.lan:8000"}
    with in_process(tmp_path, no_weights, **settings) as http:
        for host in ("localhost:8000", "192.0.2.7:8000", "faces:8000", "nas.lan:8000"):
            ok(http.get("/subjects", headers={"Host": host}))
        assert refusal(http.get("/subjects", headers={"Host": "other.example"}))[0] == 403
        assert refusal(http.get("/subjects", headers={"Origin": "http://other.example"}))[0] == 403


def test_with_a_key_a_proxy_under_any_name_is_welcome(tmp_path, no_weights):
    with in_process(tmp_path, no_weights) as http:
        key = ok(http.post("/keys", json={"name": "a", "scopes": ["admin"]}))["key"]
        proxied = {"Host": "faces.example", "X-Forwarded-For": "192.0.2.7", "x-api-key": key}
        ok(http.get("/subjects", headers=proxied))
        assert http.get("/", headers=proxied).status_code == 200
