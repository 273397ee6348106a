import re

from playwright.sync_api import expect

from tests.support.console import (
    button,
    choose,
    choose_folder,
    enrol_as,
    go_to,
    heading,
    hold,
    in_own_window,
    press,
    roster,
    sees,
    skip_ahead,
    type_name,
    write_files,
)
from tests.support.faces import encoded, generated_face, orl_face, photo_of
from tests.support.photos import orl_photo

ENROLLING = re.compile(r"/enroll\?")
WOULD_WARN = "!dispatchEvent(new Event('beforeunload', { cancelable: true }))"


def faces(count):
    return [encoded(generated_face(number)) for number in range(count)]


def test_a_group_photo_shows_its_faces_and_each_skipped_file_is_explained(
    page, visit, client, orl, tmp_path
):
    client.put_gallery("photo")
    group = encoded(photo_of(orl_face(orl, 1), orl_face(orl, 5), scale=[1.5, 1.7]), "TIFF")
    wall = encoded(orl_face(orl, 1) * 0)
    files = {"ada/group.tif": group, "bo/wall.png": wall, "bo/Thumbs.db": b"clutter"}
    visit("people")
    choose_folder(page, write_files(tmp_path / "people", files))
    press(page, "Enrol")
    sees(page, "Enrolled 0 photos, 3 skipped.", "No photo was enrolled for")
    assert sorted(page.locator(".outcomes .muted").all_inner_texts()) == [
        "It is a hidden or system file.",
        "No face was found. Use a photo that shows one clearly.",
        "The photo shows 2 faces.",
    ]

    press(page, "Choose the face")
    expect(page.get_by_role("img", name="The photo")).to_be_visible()
    press(page, "Face 1 from the left")
    sees(page, "Enrolled 1 photo, 2 skipped.", "No photo was enrolled for bo.")
    (smaller,) = client.samples()
    assert (smaller.subject, smaller.box.x < 150) == ("ada", True)


def test_a_refusal_and_a_warning_each_show_the_photo_and_a_way_forward(page, visit, client, orl):
    client.put_gallery("photo")
    visit("people")
    dark = encoded(photo_of(orl_face(orl, 1, 3)) // 3)
    enrol_as(page, "ada", orl_photo(orl, 1, blur=8), dark)
    sees(page, "Enrolled 1 photo, 1 skipped. Please check 1.", "add light")
    expect(page.get_by_text("hold the camera still")).not_to_contain_text(re.compile("force|png"))
    expect(page.locator(".outcomes canvas")).to_have_count(2)

    press(page, "Enrol anyway")
    sees(page, "Enrolled 2 photos. Please check 1.")
    press(page, "Remove", "Delete")
    sees(page, "Enrolled 1 photo, 1 removed again.")
    assert roster(client) == {"ada": 1}


def test_a_face_that_was_guessed_can_be_swapped_for_another(page, visit, client, orl):
    client.put_gallery("photo")
    visit("people")
    enrol_as(page, "ada", orl_photo(orl, 1, 5, scale=[1.2, 2.2]))
    sees(page, "The photo shows several faces, and the largest was taken.")
    press(page, "Choose the face", "Face 1 from the left")
    expect(page.get_by_role("status").first).to_have_text("Enrolled 1 photo.")
    assert [sample.box.x < 150 for sample in client.samples()] == [True]


def test_an_upload_outlasts_a_dropped_request_and_a_visit_elsewhere(page, visit, client):
    visit("people")
    next_request = hold(page, ENROLLING)
    enrol_as(page, "ada", b"junk", *faces(3))
    next_request().continue_()
    next_request().abort()
    retry = next_request()
    go_to(page, "Training")
    expect(heading(page, "Nothing to train on")).to_be_visible()
    assert page.evaluate(WOULD_WARN)
    retry.continue_()
    third = next_request()

    go_to(page, "People")
    sees(page, "Enrolling 3 of 4…", "is not an image")
    third.continue_()
    next_request().continue_()
    sees(page, "Enrolled 3 photos, 1 skipped.")
    expect(button(page, "ada 3 photos")).to_be_visible()
    assert not page.evaluate(WOULD_WARN)


@in_own_window()
def test_files_that_never_arrived_are_counted_and_can_be_sent_again(page, visit, client):
    page.clock.install()
    visit("people")
    next_request = hold(page, ENROLLING)
    enrol_as(page, "ada", *faces(3))
    for _ in range(3):
        with page.expect_event("requestfailed"):
            next_request().abort()
        sees(page, "Trying again.")
        skip_ahead(page, 5)
    next_request().abort()
    second = next_request()
    press(page, "Stop")
    second.continue_()
    sees(page, "Enrolled 1 photo, 2 not sent.", "Not sent. The server cannot be reached.")
    assert page.evaluate(WOULD_WARN)

    page.unroute(ENROLLING)
    press(page, "Send the rest")
    sees(page, "Enrolled 3 photos.")
    assert roster(client) == {"ada": 3}


def test_the_names_of_folders_are_guessed_and_can_be_corrected(page, visit, client, tmp_path):
    paths = ["Ada/1.png", "Ada/old/2.png"]
    paths += [f"Export/Staff/{path}.png" for path in ("ada/1", "Bo/1", "Bo/old/2", "Cy/1", "Tmp/1")]
    write_files(tmp_path, dict(zip(paths, faces(7), strict=True)))
    visit("people")
    choose_folder(page, tmp_path / "Ada")
    sees(page, "2 photos of 1 person will be enrolled.")
    press(page, "Enrol")
    expect(button(page, "Ada 2 photos")).to_be_visible()

    choose_folder(page, tmp_path / "Export")
    sees(page, "5 photos of 4 people will be enrolled.", "Ada is already enrolled, with 2 photos.")
    level = page.get_by_label("Take the names from")
    level.select_option(label="Staff")
    sees(page, "5 photos of 1 person will be enrolled.")
    level.select_option(index=2)
    page.get_by_label("Name for Export/Staff/Cy").fill("Cyd")
    page.get_by_label("Name for Export/Staff/Tmp").clear()
    assert roster(client) == {"Ada": 2}
    press(page, "Enrol")
    sees(page, "Enrolled 4 photos, 1 skipped.", "Its folder was given no name.")
    assert roster(client) == {"Ada": 3, "Bo": 2, "Cyd": 1}


def test_a_name_in_use_is_announced_and_typing_replaces_the_webcams_last(page, visit, client):
    client.put_gallery("photo")
    visit("people")
    press(page, "Use webcam", "Take photo")
    type_name(page, "Zoë")
    press(page, "Enrol 1 photo")
    expect(heading(page, "1 person")).to_be_visible()
    assert roster(client) == {"Zoë": 1}

    press(page, "Use webcam", "Take photo")
    announcement = page.get_by_text("Zoë is already enrolled, with 1 photo.")
    expect(announcement).to_be_visible()
    page.keyboard.type("bo")
    expect(page.get_by_label("Name")).to_have_value("bo")
    expect(announcement).to_be_hidden()
    type_name(page, " ZOE\u0308")
    expect(announcement).to_be_visible()


def test_a_photo_that_is_filed_under_another_name_can_be_moved(page, visit, client):
    first, second = faces(2)
    client.enroll("ada", first, second)
    visit("people")
    enrol_as(page, "bo", first)
    sees(page, "The same photo is already enrolled as ada.")
    press(page, "Move it to bo", "Move")
    sees(page, "Enrolled 0 photos, 1 already there.")
    assert roster(client) == {"ada": 1, "bo": 1}

    press(page, "bo 1 photo")
    choose(page, "Add photos", encoded(generated_face(9)))
    expect(button(page, "bo 2 photos")).to_be_visible()
