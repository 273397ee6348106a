import numpy as np

from patchface.vision.folders import scan_people
from tests.support.faces import orl_face


def test_the_copy_is_whole(orl):
    people, skipped = scan_people(orl)
    assert ([len(paths) for paths in people.values()], skipped) == ([10] * 40, [])
    assert orl_face(orl, 40, 10).shape == (112, 92)


def test_files_with_converted_line_ends_are_repaired(orl, shared_data):
    for person in (2, 9, 21):
        original = orl_face(shared_data / "orl", person)
        assert np.abs(original.astype(int) - orl_face(orl, person)).max() <= 3
