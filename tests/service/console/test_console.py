"""The frame of the page: galleries, the connection, and small screens."""

from playwright.sync_api import expect

from tests.support.console import (
    button,
    choose,
    drop,
    go_to,
    heading,
    in_own_window,
    press,
    sees,
    skip_ahead,
    type_name,
)
from tests.support.faces import encoded, orl_face
from tests.support.photos import orl_photo

MARKUP = '<img src=x onerror="alert(1)"> a/b'


def test_a_newcomer_creates_a_gallery_enrols_and_identifies_by_keyboard(page, server, orl):
    photo = orl_photo(orl, 1)
    page.goto(server.url)
    sees(page, "patchface weights pull")
    expect(page.locator("#notice")).not_to_contain_text("`")
    button(page, "New gallery").press("Enter")
    page.keyboard.type("front-door\n")
    expect(page.get_by_label("Gallery", exact=True)).to_have_value("front-door")
    expect(heading(page, "Nobody is enrolled yet")).to_be_visible()

    choose(page, "Choose photos", photo, b"junk")
    expect(page.get_by_label("Name")).to_be_focused()
    page.keyboard.type(f"{MARKUP}\n")
    sees(page, "Enrolled 1 photo, 1 skipped.")
    expect(page.get_by_role("button", name=MARKUP).locator("img")).to_be_visible()

    page.get_by_role("link", name="Identify").press("Enter")
    expect(heading(page, "Who is this?")).to_be_visible()
    drop(page, "photo", photo)
    expect(heading(page, MARKUP)).to_be_visible()
    expect(page.locator(".tag")).to_have_text(MARKUP)


@in_own_window()
def test_a_taken_gallery_is_not_made_again_and_a_deleted_one_says_so(page, visit, client):
    page.clock.install()
    visit("people")
    press(page, "New gallery")
    type_name(page, client.gallery)
    press(page, "Create")
    sees(page, f"There is already a gallery called {client.gallery}.")
    assert client.get_gallery().input == "crop"
    press(page, "Cancel")

    client.delete_gallery()
    skip_ahead(page, 6)
    gone = heading(page, f"There is no gallery called {client.gallery}")
    expect(gone).to_be_visible()
    page.reload()
    expect(gone).to_be_visible()
    expect(page.get_by_label("Gallery", exact=True)).to_have_value("")
    press(page, "Create it", "Create", "Delete gallery", "Delete")
    expect(page.get_by_label("Gallery", exact=True)).to_have_value("default")
    assert client.gallery not in page.url


def test_every_section_fits_a_phone(page, visit, enrolled, orl):
    def assert_fits(landmark):
        expect(page.locator(landmark).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 340

    enrolled.rename_subject("s3", "Wolfeschlegelsteinhausenbergerdorff" * 3)
    enrolled.train("nn")
    page.set_viewport_size({"width": 340, "height": 700})
    visit("people")
    assert_fits(".person")
    visit("training")
    assert_fits(".figures")
    visit("identify")
    choose(page, "Choose a photo", encoded(orl_face(orl, 3)))
    assert_fits(".candidates")


@in_own_window()
def test_a_lost_connection_can_be_retried_and_its_banner_goes_with_it(page, visit):
    page.clock.install()
    visit("people")
    expect(heading(page, "Add people")).to_be_visible()
    page.context.set_offline(True)
    choose(page, "Choose photos", b"any")
    expect(page.get_by_role("alert")).to_contain_text("The server cannot be reached")
    page.context.set_offline(False)
    skip_ahead(page, 6)
    expect(page.get_by_role("alert")).to_have_count(0)

    page.context.set_offline(True)
    go_to(page, "Training")
    expect(heading(page, "This could not be loaded")).to_be_visible()
    page.context.set_offline(False)
    press(page, "Try again")
    expect(heading(page, "Nothing to train on")).to_be_visible()
