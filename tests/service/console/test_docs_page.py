"""Swagger UI fills forms in by itself, and what it makes up must not spoil a request."""

import mimetypes

import pytest
from playwright.sync_api import expect

from patchface_service.client import Client
from tests.support.faces import encoded, generated_face
from tests.support.service import in_process

IN_FORM, IN_QUERY = "data-property-name=subject", "data-param-name=subject"


@pytest.fixture
def try_out(page, server):
    response = page.goto(f"{server.url}/docs")
    assert "script-src 'self';" in response.headers["content-security-policy"]

    def execute(operation, image=None, name=None, row="data-param-name=name"):
        """With only a file and a name given."""
        block = page.locator(f".opblock[id$='-{operation}']")
        block.locator(".opblock-summary-control").click()
        block.locator(".try-out__btn:not(.reset)").click()
        if image is not None:
            file = {"name": "face.png", "mimeType": "image/png", "buffer": encoded(image)}
            block.locator("input[type=file]").set_input_files(file)
        if name:
            field = block.locator(f"tr[{row}] input[type=text]")
            field.fill(name)
            field.blur()  # which hands the text on at once
        with page.expect_response(lambda answer: answer.request.resource_type == "fetch") as sent:
            block.locator(".execute").click()
        assert sent.value.ok, (operation, sent.value.url, sent.value.text())
        expect(block.locator(".live-responses-table")).to_contain_text(str(sent.value.status))
        if name:
            field.clear()
            field.blur()
        block.locator(".try-out__btn.cancel").click()
        block.locator(".opblock-summary-control").click()
        return sent.value

    return execute


def test_the_routes_work_with_only_a_file_and_a_name(try_out, server):
    try_out("put_gallery", name="default")
    with Client(server.url) as client:
        for person in (1, 2, 3):
            client.enroll(f"s{person}", *(encoded(generated_face(person, n)) for n in range(3)))
    face = generated_face(0)
    assert try_out("enroll", face, "Ada", IN_FORM).json()["subject"] == "Ada"
    (found,) = try_out("identify", face).json()["faces"]
    assert (found["subject"], found["threshold"]) == ("Ada", 0.5)
    for row in (IN_FORM, IN_QUERY):
        assert try_out("verify", face, "Ada", row).json()["verified"]
    (result,) = try_out("identify_batch", face).json()["results"]
    assert result["faces"][0]["subject"] == "Ada"
    try_out("explain", face)
    assert len(try_out("list_subjects").json()["subjects"]) == 4
    assert len(try_out("list_samples").json()["samples"]) == 10
    assert try_out("health").json()["detector"] == "haar"
    try_out("train")
    try_out("delete_gallery", name="default")


def test_files_have_their_types_whatever_the_system_says(tmp_path, no_weights, monkeypatch):
    mimetypes.init()
    for suffix in (".js", ".css", ".html"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    with in_process(tmp_path / "home", no_weights) as http:
        for path, expected in {
            "/": "text/html",
            "/console/js/main.js": "text/javascript",
            "/console/css/base.css": "text/css",
            "/console/swagger/swagger-ui-bundle.js": "text/javascript",
        }.items():
            assert http.get(path).headers["content-type"].startswith(expected)
