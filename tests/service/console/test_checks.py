from playwright.sync_api import expect

from tests.service.console.test_console import choose, press, roster
from tests.support.faces import encoded, orl_face, photo_of
from tests.support.photos import orl_photo


def test_a_refusal_and_a_warning_each_show_the_reason_and_a_way_forward(page, visit, client, orl):
    client.put_gallery("photo")
    visit("people")
    dark = encoded(photo_of(orl_face(orl, 1, 3)) // 3)
    choose(page, "Choose photos", orl_photo(orl, 1, blur=8), dark)
    page.get_by_label("Name").fill("ada")
    press(page, "Enrol 2 photos")
    expect(page.get_by_text("Enrolled 1 photo, 1 skipped, 1 to check.")).to_be_visible()
    expect(page.get_by_text("hold the camera still")).not_to_contain_text("force")
    expect(page.get_by_text("add light")).to_be_visible()

    press(page, "Enrol anyway")
    expect(page.get_by_text("Enrolled 2 photos, 1 to check.")).to_be_visible()
    press(page, "Remove this photo")
    expect(page.get_by_text("Enrolled 1 photo.")).to_be_visible()
    assert roster(client) == {"ada": 1}
