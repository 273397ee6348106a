"""The checks on identity, which need the weights."""

import pytest

from tests.support.console import enrol_as, press, roster, sees, type_name
from tests.support.photos import orl_photo
from tests.support.service import ServerProcess


@pytest.fixture(scope="module")
def server(tmp_path_factory, weights):
    home = tmp_path_factory.mktemp("console") / "home"
    with ServerProcess(home, weights, run_jobs=False) as server:
        yield server


def test_a_face_under_the_wrong_name_has_a_way_to_the_right_one(page, visit, photographed, orl):
    visit("people")
    enrol_as(page, "newcomer", orl_photo(orl, 1, shot=3))
    sees(page, "The face is already enrolled as s1.")
    press(page, "Add to s1")
    sees(page, "Enrolled 1 photo.")

    enrol_as(page, "s1", orl_photo(orl, 8), orl_photo(orl, 10))
    sees(page, "Enrolled 0 photos, 2 skipped.", "is not that of this person's other photos.")
    page.get_by_role("button", name="Use another name").first.click()
    type_name(page, "s8")
    press(page, "Enrol")
    sees(page, "Enrolled 1 photo, 1 skipped.")
    press(page, "It is them: enrol anyway")
    sees(page, "Enrolled 2 photos.")
    assert roster(photographed) == {"s1": 3, "s5": 1, "s8": 1}
