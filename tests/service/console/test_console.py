import base64
import re

from playwright.sync_api import expect

from patchface_service.client import Client
from tests.support.faces import encoded, generated_gallery, orl_face, photo_of, write_gallery
from tests.support.service import ServerProcess

MARKUP = '<img src=x onerror="alert(1)"> a/b'
DROP = """([name, base64]) => {
    const dataTransfer = new DataTransfer();
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    dataTransfer.items.add(new File([bytes], name));
    document.querySelector(".dropzone").dispatchEvent(
        new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def press(page, name):
    """In the topmost dialog, if one is open."""
    dialogs = page.get_by_role("dialog")
    within = dialogs.last if dialogs.count() else page
    within.get_by_role("button", name=name, exact=True).click()


def heading(page, name):
    return page.get_by_role("heading", name=name, exact=True)


def choose(page, button, *images):
    with page.expect_file_chooser() as chooser:
        press(page, button)
    files = [
        {"name": f"{number}.png", "mimeType": "image/png", "buffer": image}
        for number, image in enumerate(images)
    ]
    chooser.value.set_files(files)


def roster(client):
    return {subject.name: subject.samples for subject in client.subjects()}


def test_a_newcomer_creates_a_gallery_enrols_and_identifies_by_keyboard(page, server, orl):
    photo = encoded(photo_of(orl_face(orl, 1)))
    page.goto(server.url)
    expect(page.get_by_text("patchface weights pull")).to_be_visible()
    page.get_by_role("button", name="New gallery").press("Enter")
    page.keyboard.type("front-door\n")
    expect(page.get_by_label("Gallery", exact=True)).to_have_value("front-door")
    expect(heading(page, "Nobody is enrolled yet")).to_be_visible()

    choose(page, "Choose photos", photo, b"junk")
    expect(page.get_by_label("Name")).to_be_focused()
    page.keyboard.type(f"{MARKUP}\n")
    expect(page.get_by_text("Enrolled 1 photo, 1 skipped.")).to_be_visible()
    expect(page.get_by_role("button", name=MARKUP).locator("img")).to_be_visible()

    page.get_by_role("link", name="Identify").press("Enter")
    expect(heading(page, "Who is this?")).to_be_visible()
    page.evaluate(DROP, ["photo", base64.b64encode(photo).decode()])
    expect(heading(page, MARKUP)).to_be_visible()


def test_a_folder_of_people_is_enrolled(page, visit, client, tmp_path):
    folder = write_gallery(tmp_path / "people", generated_gallery(people=3, shots=2))
    (folder / "person-0" / "Thumbs.db").write_text("clutter")
    visit("people")
    with page.expect_file_chooser() as chooser:
        press(page, "Choose a folder")
    chooser.value.set_files(folder)
    expect(heading(page, "Enrol 3 people?")).to_be_visible()
    press(page, "Enrol 6 photos")
    expect(page.get_by_text("Enrolled 6 photos, 1 skipped.")).to_be_visible()
    assert roster(client) == {"person-0": 2, "person-1": 2, "person-2": 2}


def test_a_photo_of_two_people_offers_the_larger_face(page, visit, client, orl):
    client.put_gallery("photo")
    visit("people")
    choose(page, "Choose photos", encoded(photo_of(orl_face(orl, 1), orl_face(orl, 5))))
    page.get_by_label("Name").fill("ada")
    press(page, "Enrol 1 photo")
    press(page, "Use the largest")
    expect(page.get_by_text("Enrolled 1 photo.")).to_be_visible()


def test_the_webcam_enrols(page, visit, client):
    visit("people")
    press(page, "Use webcam")
    press(page, "Take photo")
    page.get_by_label("Name").fill("me")
    press(page, "Enrol 1 photo")
    expect(heading(page, "1 person")).to_be_visible()
    assert roster(client) == {"me": 1}


def test_photos_and_people_are_deleted_renamed_and_merged(page, visit, enrolled):
    enrolled.rename_subject("s1", "..")
    visit("people")
    press(page, ".. 5 photos")
    press(page, "Delete photo 2")
    press(page, "Delete")
    expect(page.get_by_role("dialog")).to_have_count(1)
    press(page, "Rename")
    page.get_by_label("New name").fill("s2")
    press(page, "Rename")
    expect(heading(page, "Merge .. into s2?")).to_be_visible()
    press(page, "Merge")
    expect(heading(page, "5 people")).to_be_visible()

    page.get_by_label("Search people").fill("S3")
    expect(page.locator(".person")).to_have_count(1)
    press(page, "s3 5 photos")
    press(page, "Delete person")
    press(page, "Delete")
    expect(heading(page, "4 people")).to_be_visible()
    assert roster(enrolled) == {"s2": 9, "s4": 5, "s5": 5, "s6": 5}

    press(page, "Delete gallery")
    press(page, "Delete")
    expect(page.get_by_label("Gallery", exact=True)).to_have_value("default")


def test_training_shows_progress_and_a_report_that_finds_a_misfiled_photo(
    page, visit, enrolled, orl
):
    enrolled.enroll("s1", encoded(orl_face(orl, 2, 9)))
    visit("training")
    expect(heading(page, "Not trained yet")).to_be_visible()
    press(page, "Train")
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_text("on 31 samples of 6 people")).to_be_visible()
    expect(page.get_by_text("Filed under s1, but it looks like").first).to_be_visible()
    expect(page.get_by_role("progressbar")).to_be_hidden()


def test_painting_moves_the_weights_away(page, visit, enrolled, orl):
    def assert_weight_fell():
        told = page.get_by_text("The painted area had").inner_text()
        before, after = map(int, re.findall(r"(\d+)%", told))
        assert after < before

    visit("identify")
    choose(page, "Choose a photo", encoded(orl_face(orl, 3, 9)))
    expect(page.locator(".candidates li")).to_have_count(5)
    expect(page.locator(".candidates li").first).to_contain_text("s3")

    box = page.locator(".stage").bounding_box()
    y = box["y"] + 0.7 * box["height"]
    page.mouse.move(box["x"] + 0.25 * box["width"], y)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.75 * box["width"], y, steps=3)
    page.mouse.up()
    assert_weight_fell()

    press(page, "Clear paint")
    expect(page.get_by_text("Paint over part of the face")).to_be_visible()
    page.get_by_role("button", name="Cover eyes").press("Enter")
    assert_weight_fell()
    expect(page.locator(".candidates li").first).to_contain_text("s3")


def test_a_format_that_browsers_lack_is_drawn_by_the_server_and_junk_is_explained(
    page, visit, enrolled, orl
):
    visit("identify")
    choose(page, "Choose a photo", encoded(orl_face(orl, 3, 9), "TIFF"))
    expect(page.get_by_role("img", name="The photo")).to_be_visible()
    choose(page, "Choose a photo", b"junk")
    expect(page.get_by_role("alert")).to_contain_text("image")
    expect(page.locator(".candidates")).to_have_count(0)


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


def test_a_lost_connection_can_be_retried(page, visit):
    visit("people")
    expect(heading(page, "Add people")).to_be_visible()
    page.context.set_offline(True)
    page.get_by_role("link", name="Training").click()
    expect(page.get_by_text("The server cannot be reached")).to_be_visible()
    page.context.set_offline(False)
    press(page, "Try again")
    expect(heading(page, "Nothing to train on")).to_be_visible()


def test_the_api_docs_need_no_network(page, server):
    response = page.goto(f"{server.url}/docs")
    assert "script-src 'self';" in response.headers["content-security-policy"]
    page.get_by_text("/health", exact=True).click()
    press(page, "Try it out")
    press(page, "Execute")
    expect(page.locator(".live-responses-table")).to_contain_text('"haar"')


def test_a_key_is_asked_for_until_it_is_right(page, tmp_path, no_weights, orl):
    with ServerProcess(tmp_path / "home", no_weights) as server:
        client = Client(server.url)
        client.enroll("ada", encoded(photo_of(orl_face(orl, 1))))
        key = client.create_key("me", "admin").key
        page.goto(server.url)
        for attempt in ("wrong", f" {key} "):
            with page.expect_response(
                lambda sent: "authorization" in sent.request.headers
            ) as answered:
                page.get_by_label("API key", exact=True).fill(attempt)
                press(page, "Use key")
        assert answered.value.ok
        page.reload()
        expect(page.locator(".person img")).to_be_visible()
