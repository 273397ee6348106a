import re

from playwright.sync_api import expect

from tests.support.console import button, front, heading, hold, press, roster, sees, type_name
from tests.support.faces import encoded, generated_face

NAMES = ["Zoë Müller", "Sinéad O\u2019Brien", "Jean_Luc Picard", "Bjørn Weiß", "Ada Lovelace"]
IS_CUT = "(all) => all.some((name) => name.scrollWidth > name.clientWidth)"


def test_search_forgives_accents_punctuation_and_order_and_no_name_is_cut(page, visit, client):
    for number, name in enumerate([*NAMES, "Maria Fernanda de la Cruz-Rodriguez"]):
        client.enroll(name, encoded(generated_face(number)))
    visit("people")
    expect(page.locator(".person")).to_have_count(6)
    assert not page.locator(".person .name").evaluate_all(IS_CUT)
    typed = ["zoe", "o'brien", "jean luc", "bjorn weiss", "lovelace, ADA"]
    for words, name in zip(typed, NAMES, strict=True):
        page.get_by_label("Search people").fill(words)
        expect(page.locator(".person .name")).to_have_text([name])
    page.get_by_label("Search people").fill("zoe picard")
    expect(heading(page, "No such name")).to_be_visible()


def test_photos_and_people_are_changed_and_the_keyboard_keeps_its_place(page, visit, enrolled):
    enrolled.rename_subject("s1", "..")
    visit("people")
    press(page, ".. 5 photos", "Delete photo 2", "Delete")
    expect(front(page).locator(".portrait")).to_have_count(4)
    expect(button(page, "Delete photo 2")).to_be_focused()
    press(page, "Move photo 1")
    type_name(page, "S6")
    sees(page, "s6 is already enrolled")
    press(page, "Move")
    expect(front(page).locator(".portrait")).to_have_count(3)
    press(page, "Rename")
    type_name(page, "s2")
    press(page, "Rename")
    expect(heading(page, "Merge .. into s2?")).to_be_visible()
    press(page, "Merge")
    expect(button(page, "s2 8 photos")).to_be_focused()

    press(page, "s4 5 photos", "Merge")
    type_name(page, "nobody")
    press(page, "Continue")
    sees(page, "Nobody else is called nobody.")
    type_name(page, "s5")
    press(page, "Continue", "Merge", "s5 10 photos", "Rename")
    expect(page.get_by_label("Name", exact=True)).to_be_focused()
    page.keyboard.type("eve\n")
    expect(button(page, "eve 10 photos")).to_be_focused()

    press(page, "s3 5 photos", "Delete person", "Delete")
    expect(heading(page, "3 people")).to_be_visible()
    expect(page.locator("#view .faces")).to_be_focused()
    assert roster(enrolled) == {"eve": 10, "s2": 8, "s6": 6}


def test_a_deletion_under_way_offers_no_way_to_cancel_it(page, visit, client):
    client.enroll("ada", encoded(generated_face(0)))
    visit("people")
    next_request = hold(page, re.compile("/subjects/ada"))
    press(page, "ada 1 photo", "Delete person")
    button(page, "Delete").dblclick()
    deletion = next_request()
    expect(button(page, "Cancel")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(heading(page, "Delete ada?")).to_be_visible()
    deletion.continue_()
    expect(heading(page, "Nobody is enrolled yet")).to_be_visible()
