import re
from itertools import combinations

import cv2
import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.support.clips import clip_of, scene
from tests.support.console import choose, heading, in_own_window, press, sees
from tests.support.faces import encoded, orl_face, photo_of
from tests.support.photos import orl_photo

PHONE = {"viewport": {"width": 390, "height": 500}, "has_touch": True, "is_mobile": True}
LONG_NAME = "Maria Fernanda de la Cruz-Rodriguez y Fernández de Córdoba"
PAINTED = "The painted area had"


def weights_told(page):
    """For each card that speaks of paint, the weight under it before and after."""
    sees(page, PAINTED)
    remarks = page.get_by_text(PAINTED).all_inner_texts()
    return [tuple(map(int, re.findall(r"(\d+)%", remark))) for remark in remarks]


def drag_across(page, box, height):
    y = box["y"] + height * box["height"]
    page.mouse.move(box["x"] + 0.25 * box["width"], y)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.75 * box["width"], y, steps=3)
    page.mouse.up()


def overlap(a, b):
    sides = [("x", "width"), ("y", "height")]
    return all(a[s] < b[s] + b[n] - 0.5 and b[s] < a[s] + a[n] - 0.5 for s, n in sides)


def share_across(page):
    """Where the middle of the one box lies, from the picture's left."""
    box, stage = (page.locator(name).bounding_box() for name in (".box", ".stage"))
    return (box["x"] + box["width"] / 2 - stage["x"]) / stage["width"]


def test_painting_moves_the_weights_away(page, visit, enrolled, orl):
    visit("identify")
    choose(page, "Choose a photo", encoded(orl_face(orl, 3, 9), "TIFF"))
    expect(page.locator(".candidates li")).to_have_count(5)
    expect(page.locator(".candidates li").first).to_contain_text("s3")
    drag_across(page, page.locator(".stage").bounding_box(), 0.7)
    ((before, after),) = weights_told(page)
    assert after < before

    press(page, "Clear paint")
    expect(page.get_by_text(PAINTED)).to_have_count(0)
    page.get_by_role("button", name="Cover eyes").press("Enter")
    ((before, after),) = weights_told(page)
    assert after < before
    expect(page.locator(".candidates li").first).to_contain_text("s3")

    choose(page, "Choose a photo", b"junk")
    expect(page.get_by_role("alert")).to_contain_text("is not an image")
    expect(page.locator(".candidates")).to_have_count(0)


def test_painted_faces_keep_their_places_and_each_card_speaks_of_its_own(
    page, visit, photographed, orl
):
    visit("identify")
    choose(page, "Choose a photo", orl_photo(orl, 1, 5))
    expect(page.locator(".verdict h2")).to_have_text(["s1", "s5"])
    places = [box.bounding_box() for box in page.locator(".box").all()]
    drag_across(page, places[1], 0.7)
    assert len(weights_told(page)) == 1
    expect(page.locator(".verdict").last).to_contain_text(PAINTED)

    press(page, "Cover eyes", "Cover mouth")
    expect(page.locator(".verdicts [aria-busy=false]")).to_be_visible()
    assert [after < before for before, after in weights_told(page)] == [True, True]
    assert [box.bounding_box() for box in page.locator(".box").all()] == places


def test_in_a_group_no_tag_hides_another_and_numbers_tie_cards_to_boxes(
    page, visit, photographed, orl
):
    photographed.rename_subject("s1", LONG_NAME)
    faces = [orl_face(orl, person) for person in (5, 8, 13, 1)]
    visit("identify")
    choose(page, "Choose a photo", encoded(photo_of(*faces, margin=12)))
    expect(page.locator(".verdict h2")).to_have_text(["s5", "Unknown", "Unknown", LONG_NAME])
    for numbers in (".verdict .number", ".tag b"):
        expect(page.locator(numbers)).to_have_text(["1", "2", "3", "4"])
    for width in (1200, 360):
        page.set_viewport_size({"width": width, "height": 900})
        page.evaluate("new Promise((r) => requestAnimationFrame(() => requestAnimationFrame(r)))")
        stage = page.locator(".stage").bounding_box()
        tags = [tag.bounding_box() for tag in page.locator(".tag").all()]
        assert not any(overlap(*pair) for pair in combinations(tags, 2))
        assert min(tag["x"] for tag in tags) >= stage["x"] - 0.5
        assert max(tag["x"] + tag["width"] for tag in tags) <= stage["x"] + stage["width"] + 0.5

    page.locator("summary").last.click()
    candidate = page.locator(".verdict").last.locator(".candidates .name").first
    expect(candidate).to_have_text(LONG_NAME)
    assert candidate.evaluate("(name) => name.scrollWidth <= name.clientWidth")


def test_an_unknown_face_says_why(page, visit, photographed, orl):
    visit("identify")
    choose(page, "Choose a photo", orl_photo(orl, 13))
    sees(page, "The face is clear, so it may be somebody other than the 2 people enrolled.")
    sees(page, "With so few people to compare", "The gallery has only 2 photos.")
    choose(page, "Choose a photo", encoded(photo_of(orl_face(orl, 13)) // 3))
    sees(page, "The face is dark. Add light.")
    expect(page.get_by_text("The face is clear")).to_have_count(0)


def test_a_clip_and_the_live_webcam_are_named(page, visit, photographed, orl):
    first, second = (cv2.resize(orl_face(orl, n), None, fx=1.5, fy=1.5) for n in (1, 5))
    frames = [scene((first, 40, 40))] * 3 + [scene((second, 300, 40))] * 3
    visit("identify")
    choose(page, "Choose a clip", clip_of(frames, "webm", "libvpx-vp9", rate=2), suffix=".webm")
    expect(page.locator(".verdict h2")).to_have_text(["s1", "s5"])
    sees(page, "Seen from 1.5 s to 2.5 s.")
    page.get_by_role("button", name="Show").last.click()
    expect(page.locator(".tag bdi")).to_have_text("s5")
    assert page.locator("video").evaluate("(video) => video.currentTime") >= 1.5
    assert share_across(page) > 0.6

    press(page, "Live view")
    expect(page.locator(".tag")).to_have_text("s1")
    stream = page.locator("video").evaluate_handle("(video) => video.srcObject")
    is_on_the_right = "(box) => parseFloat(box.style.left) > 50"  # as in a mirror
    assert page.evaluate(f"({is_on_the_right})(document.querySelector('.box'))")
    page.context.set_offline(True)
    sees(page, "Trying again…")
    expect(heading(page, "s1")).to_have_count(0)
    page.context.set_offline(False)
    expect(heading(page, "s1")).to_be_visible()
    press(page, "Stop")
    expect(page.locator("video")).to_have_count(0)
    assert not stream.evaluate("(stream) => stream.active")


@in_own_window(**PHONE)
def test_on_a_phone_a_rotated_webp_is_upright_and_a_swipe_scrolls(page, visit, photographed, orl):
    def swipe_up():
        page.locator(".stage").scroll_into_view_if_needed()
        box, start = page.locator(".box").bounding_box(), page.evaluate("scrollY")
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.8
        for kind, step in [("Start", 0), *(("Move", n) for n in range(1, 6)), ("End", None)]:
            points = [] if step is None else [{"x": x, "y": y - 15 * step}]
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        return start

    upright, exif = photo_of(orl_face(orl, 1)), Image.Exif()
    exif[0x0112] = 6
    touch = page.context.new_cdp_session(page)
    visit("identify")
    choose(page, "Choose a photo", encoded(np.rot90(upright), "WEBP", exif=exif, lossless=True))
    expect(heading(page, "s1")).to_be_visible()
    shown = page.get_by_role("img", name="The photo").evaluate("(c) => [c.height, c.width]")
    assert tuple(shown) == upright.shape[:2]

    start = swipe_up()
    assert page.evaluate("scrollY") > start
    expect(page.locator(".verdicts [aria-busy=false]")).not_to_contain_text(PAINTED)
    page.get_by_label("Paint by touch").check()
    swipe_up()
    sees(page, PAINTED)
