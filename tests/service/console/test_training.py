import re
import sqlite3
from contextlib import closing

import numpy as np
from playwright.sync_api import expect

from tests.support.console import button, front, heading, press, roster, sees
from tests.support.faces import encoded, orl_face

JOBS = re.compile(r"/jobs\?")


def as_if_erasures_never_ended(route):
    """A real one may be over between two polls."""
    jobs = route.fetch().json()["jobs"]
    running = [job | {"status": "running"} if job["reason"] == "erasure" else job for job in jobs]
    route.fulfill(json={"jobs": running})


def line_of(page, text):
    return page.get_by_role("listitem").filter(has_text=text).first


def test_training_outlasts_a_failed_poll_and_a_misfiled_photo_is_moved(page, visit, enrolled, orl):
    enrolled.enroll("s1", encoded(orl_face(orl, 2, 9)))
    visit("training")
    expect(heading(page, "Not trained yet")).to_be_visible()
    press(page, "Train")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.route(JOBS, lambda route: route.abort(), times=1)
    sees(page, "Trying again…", "The new model is active", "on 31 samples of 6 people")
    expect(page.get_by_text("cannot be reached")).to_have_count(0)
    sees(page, "were left out one at a time", "A pinned version stays active")

    suspect = line_of(page, "Filed under s1, but it looks like s2.")
    suspect.scroll_into_view_if_needed()
    assert suspect.locator("img").bounding_box()["width"] >= 150
    press(page, "Move to s2", "Move")
    expect(suspect).to_have_count(0)
    assert [roster(enrolled)[name] for name in ("s1", "s2")] == [5, 6]


def test_a_doubt_from_sign_up_can_be_ended_in_the_report(page, visit, server, enrolled):
    enrolled.train("nn")
    (sample,) = enrolled.samples("s4", limit=1)
    with closing(sqlite3.connect(server.home / "data" / "patchface.db")) as database, database:
        database.execute("UPDATE samples SET doubtful = 1 WHERE id = ?", [sample.id])
    visit("training")
    press(page, "It is s4")
    expect(page.get_by_text("Filed under s4")).to_have_count(0)
    assert enrolled.samples(doubtful=True) == []


def test_the_form_keeps_what_the_api_set_and_follows_the_active_version(page, visit, enrolled):
    asked = {"fpir": 0.002, "dimensions": 20}
    enrolled.train("nn", asked)
    enrolled.train("lrc")
    visit("training")
    expect(page.get_by_label("Method")).to_have_value("lrc")
    press(page, "Activate")
    expect(page.get_by_label("Method")).to_have_value("nn")
    expect(button(page, "Unpin")).to_be_focused()
    sees(page, "other settings are kept: dimensions = 20.")
    press(page, "Train")
    sees(page, "The new model is active")
    assert [(job.method, job.params) for job in enrolled.jobs(limit=1)] == [("nn", asked)]


def test_a_model_that_would_name_few_does_not_pass_for_a_success(page, visit, client):
    client.put_gallery("vector")
    for person, vectors in enumerate(np.random.default_rng(0).normal(size=(8, 4, 16))):
        client.enroll(f"p{person}", *vectors)
    visit("training")
    press(page, "Train")
    sees(page, "The new model is active, but something is wrong.", "Has a warning")
    page.reload()
    expect(page.locator(".card .note.error")).to_contain_text("leave most people unnamed")
    expect(page.locator(".note.good")).to_have_count(0)


def test_deleting_a_flagged_photo_says_what_else_goes_and_its_line_stays_away(
    page, visit, enrolled, orl
):
    wrong, other = enrolled.enroll("ada", *(encoded(orl_face(orl, n, 9)) for n in (2, 7))).samples
    enrolled.train("nn")
    enrolled.train("src")
    enrolled.move_sample(other.id, "s7")
    visit("training")
    line_of(page, "Filed under ada").get_by_role("button", name="Delete").click()
    expect(front(page).get_by_role("img", name="The photo")).to_be_visible()
    sees(page, "It is the only photo of ada, so ada is deleted too.")
    sees(page, "This also erases 2 saved versions of the model")
    page.route(JOBS, as_if_erasures_never_ended)
    press(page, "Delete")
    expect(page.get_by_text("Filed under ada")).to_have_count(0)
    sees(page, "so it cannot be cancelled.")
    expect(button(page, "Cancel")).to_have_count(0)
    assert wrong.id not in [sample.id for sample in enrolled.samples()]
    page.unroute_all(behavior="ignoreErrors")
