import os
import unicodedata

import pytest

from patchface.errors import InputError
from patchface.names import normalise_name
from patchface.vision.folders import scan_people
from tests.support.faces import encoded, generated_face

IMAGE = encoded(generated_face(0), "JPEG")


def scanned(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    people, skipped = scan_people(folder)
    return (
        {name: [path.name for path in paths] for name, paths in people.items()},
        {skip.path.relative_to(folder).as_posix(): (skip.reason, skip.failed) for skip in skipped},
    )


def test_images_are_told_by_content_at_any_depth_in_natural_order(tmp_path):
    names = ["10.JPG", "2.png", "no extension", "trips/2020/x.jpg"]
    people, skipped = scanned(tmp_path, {f"ada/{name}": IMAGE for name in names})
    assert (people, skipped) == ({"ada": ["2.png", "10.JPG", "no extension", "x.jpg"]}, {})


def test_clutter_is_skipped_with_its_reason_and_losses_are_marked(tmp_path):
    expected = {
        "loose.jpg": (IMAGE, "not in a person's subfolder", False),
        "ada/._1.jpg": (IMAGE, "hidden", False),
        "ada/Thumbs.db": (b"x", "made by the operating system", False),
        "ada/notes.txt": (b"x", "not an image in a supported format", False),
        "ada/words.txt": (b"BMW, in the rain", "not an image in a supported format", False),
        "ada/page.JPG": (b"<html>", "not an image in a supported format", True),
        "ada/empty.png": (b"", "empty", True),
        "ada/.3.jpg.icloud": (b"x", "not downloaded from iCloud yet", True),
    }
    (tmp_path / "nobody").mkdir()
    files = {name: content for name, (content, *_) in expected.items()}
    people, skipped = scanned(tmp_path, files | {"ada/1.jpg": IMAGE, "__MACOSX/ada/1.jpg": IMAGE})
    assert people == {"ada": ["1.jpg"]}
    assert skipped == {name: entry[1:] for name, entry in expected.items()} | {
        "__MACOSX": ("made by the operating system", False),
        "nobody": ("holds no images", False),
    }


def test_folders_whose_names_normalise_alike_are_one_person(tmp_path):
    apart = unicodedata.normalize("NFD", "Zoë Ba")
    people, _ = scanned(tmp_path, {f"{apart}/1.jpg": IMAGE, " Zoë  Ba /2.jpg": IMAGE})
    assert {name: sorted(files) for name, files in people.items()} == {"Zoë Ba": ["1.jpg", "2.jpg"]}
    assert normalise_name(apart) == "Zoë Ba"


def test_loops_broken_links_and_pipes_do_not_stop_the_scan(tmp_path):
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada" / "up").symlink_to(tmp_path)
    (tmp_path / "ada" / "gone.jpg").symlink_to(tmp_path / "missing")
    (tmp_path / "bo").symlink_to(tmp_path / "unmounted")
    os.mkfifo(tmp_path / "ada" / "pipe")
    people, skipped = scanned(tmp_path, {"ada/1.jpg": IMAGE})
    assert people == {"ada": ["1.jpg"]}
    failed = {name: failed for name, (_, failed) in skipped.items()}
    assert failed == {"ada/up": False, "ada/gone.jpg": True, "ada/pipe": True, "bo": True}


def test_a_missing_folder_is_a_clear_error(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        scan_people(tmp_path / "missing")


def test_folders_follow_the_rules_on_names(tmp_path):
    names = ["Ada", "ada", "a\u200bda", "\u200b", "bell\a", os.fsdecode(b"Ren\xe9")]
    people, skipped = scanned(tmp_path, {f"{name}/{n}.jpg": IMAGE for n, name in enumerate(names)})
    assert people == {"Ada": ["0.jpg", "1.jpg", "2.jpg"]}
    assert {name: failed for name, (_, failed) in skipped.items()} == dict.fromkeys(names[3:], True)
