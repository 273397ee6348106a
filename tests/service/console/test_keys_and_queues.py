"""Against a service that needs keys, and whose jobs stay queued."""

import uuid

import pytest
from playwright.sync_api import expect

from patchface_service.client import Client
from tests.support.console import button, choose, enrol_as, heading, press, roster, sees
from tests.support.faces import encoded, generated_face
from tests.support.service import ServerProcess


@pytest.fixture(scope="module")
def server(tmp_path_factory, no_weights):
    home = tmp_path_factory.mktemp("console") / "home"
    with ServerProcess(home, no_weights, require_keys=True, run_jobs=False) as server:
        yield server


@pytest.fixture
def client(server):
    with Client(server.url, gallery=uuid.uuid4().hex, key=server.printed_keys()[0]) as client:
        client.put_gallery("crop")
        client.enroll("ada", encoded(generated_face(0)))
        yield client


def sign_in(page, key):
    expect(page.get_by_label("API key", exact=True)).to_be_focused()
    page.keyboard.type(f"{key}\n")


def tabs(page):
    return page.get_by_role("navigation").get_by_role("link")


def test_a_key_is_asked_for_until_it_is_right_and_kept_until_signing_out(page, visit, client):
    key = client.create_key("me", "admin")
    visit("people")
    sees(page, "Where to get a key")
    expect(page.locator("body")).not_to_contain_text("Bearer")
    sign_in(page, "wrong")
    expect(page.get_by_role("alert")).to_contain_text("mistyped")
    sign_in(page, f" {key.key} ")
    expect(tabs(page)).to_have_count(3)
    page.reload()
    expect(page.locator(".person img")).to_be_visible()

    press(page, "Sign out")
    expect(heading(page, "Sign in")).to_be_visible()
    assert page.evaluate("sessionStorage.length") == 0
    expect(tabs(page)).to_have_count(0)


def test_each_scope_sees_what_it_may_use_and_meets_no_refusal(page, server, client):
    refused = []
    page.on("response", lambda answer: answer.status == 403 and refused.append(answer.url))
    page.goto(server.url)
    sign_in(page, client.create_key("door", "identify", gallery=client.gallery).key)
    expect(tabs(page)).to_have_text(["Identify"])
    choose(page, "Choose a photo", encoded(generated_face(0)))
    expect(heading(page, "ada")).to_be_visible()

    press(page, "Sign out")
    sign_in(page, client.create_key("desk", "enroll", gallery=client.gallery).key)
    expect(tabs(page)).to_have_text(["People"])
    enrol_as(page, "bo", encoded(generated_face(1)))
    expect(heading(page, "2 people")).to_be_visible()
    expect(page.locator(".portrait")).to_have_count(0)
    expect(page.get_by_role("button", name="gallery")).to_have_count(0)
    press(page, "bo 1 photo")
    expect(page.get_by_role("dialog").get_by_role("button")).to_have_text(["Add photos", "Close"])
    assert (refused, roster(client)) == ([], {"ada": 1, "bo": 1})


def test_a_tied_key_is_told_when_its_gallery_is_not_there(page, visit, client):
    visit("people")
    sign_in(page, client.create_key("shop", "admin", gallery="shop").key)
    expect(heading(page, f"Your key does not open {client.gallery}")).to_be_visible()
    press(page, "Open shop")
    expect(heading(page, "There is no gallery called shop")).to_be_visible()
    press(page, "Create it", "Create", "Delete gallery")
    sees(page, "Keys that are tied to it stop working.")
    press(page, "Delete")
    sees(page, "Deleting a gallery revokes its keys.")


def test_a_double_click_asks_once_and_cancel_ends_every_job_in_line(page, visit, server, client):
    asked = []
    page.on("request", lambda sent: "/train?" in sent.url and asked.append(sent))
    visit("training")
    sign_in(page, server.printed_keys()[0])
    button(page, "Train").dblclick()
    sees(page, "Waiting to train…")
    expect(button(page, "Train")).to_be_disabled()
    assert len(asked) == 1

    client.start_training("nn")
    sees(page, "1 more will follow.")
    press(page, "Cancel")
    sees(page, "The training was cancelled.")
    assert [job.status for job in client.jobs()] == ["cancelled"] * 2
    expect(button(page, "Train")).to_be_focused()
