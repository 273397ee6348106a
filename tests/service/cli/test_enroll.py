import shutil

import numpy as np
import pytest
from PIL import Image

from tests.support.faces import encoded, generated_face, generated_gallery, write_gallery

EVERYONE = {f"person-{number}": 3 for number in range(4)}


def roster(client):
    return {subject.name: subject.samples for subject in client.subjects()}


def ids(client):
    return {sample.id for sample in client.samples()}


def test_a_folder_is_enrolled_as_people_keep_one(patchface, client, folder):
    (folder / "person-0" / "0.png").rename(folder / "person-0" / "IMG 1.PNG")
    (folder / "person-1" / "0.png").rename(folder / "person-1" / "no-extension")
    for clutter in (".DS_Store", "person-0/Thumbs.db", "person-1/notes.txt"):
        (folder / clutter).write_text("clutter")

    result = patchface("enroll", folder, "--input", "crop")

    assert roster(client) == EVERYONE
    assert f"Skipped {folder / 'person-1' / 'notes.txt'}: not an image" in result.err
    assert "Enrolled 12 samples of 4 people" in result.out
    assert "3 skipped" in result.out


def test_enrolling_again_adds_nothing(patchface, enrolled, folder):
    again = patchface("enroll", folder, "--json").json
    assert (again["enrolled"], again["unchanged"]) == ([], 12)


def test_only_new_files_are_sent(patchface, enrolled, folder, monkeypatch):
    sent, enroll = [], type(enrolled).enroll

    def noting(client, name, *files, **options):
        sent.extend(files)
        return enroll(client, name, *files, **options)

    monkeypatch.setattr(type(enrolled), "enroll", noting)
    new = [folder / name / "new.png" for name in ("person-1", "person-9")]
    for number, file in enumerate(new):
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(encoded(generated_face(20 + number)))

    result = patchface("enroll", folder, "--json").json

    assert sent == new
    assert result["unchanged"] == 12
    assert roster(enrolled) == EVERYONE | {"person-1": 4, "person-9": 1}


def test_bad_files_fail_alone_and_the_exit_status_says_so(patchface, client, folder):
    truncated, twin = folder / "person-0" / "1.png", folder / "person-3" / "twin.png"
    truncated.write_bytes(truncated.read_bytes()[:200])
    shutil.copy(folder / "person-2" / "0.png", twin)

    result = patchface("enroll", folder, "--input", "crop", "--json", code=1)

    assert roster(client) == EVERYONE | {"person-0": 2}
    reasons = {entry["file"]: entry["reason"] for entry in result.json["skipped"]}
    assert reasons.keys() == {str(truncated), str(twin)}
    assert "already enrolled as 'person-2'" in reasons[str(twin)]


def test_a_gallery_with_people_keeps_its_input(patchface, enrolled, folder):
    assert "holds crops, not photos" in patchface("enroll", folder, "--input", "photo", code=1).err


def test_a_dry_run_does_not_even_create_the_gallery(patchface, client, folder):
    assert "Would enrol 12 samples" in patchface("enroll", folder, "--dry-run").out
    assert client.gallery not in [gallery.name for gallery in client.galleries()]


def test_sync_makes_the_gallery_match_and_a_dry_run_foretells_it(patchface, enrolled, folder):
    shutil.rmtree(folder / "person-3")
    (folder / "person-0" / "0.png").unlink()
    (folder / "person-1" / "0.png").rename(folder / "person-2" / "moved.png")
    write_gallery(folder, {"Zoë": [generated_face(7)]})

    foretold = patchface("enroll", folder, "--sync", "--dry-run", "--json").json
    assert roster(enrolled) == EVERYONE
    done = patchface("enroll", folder, "--sync", "--json").json

    assert roster(enrolled) == {"person-0": 2, "person-1": 2, "person-2": 4, "Zoë": 1}
    assert foretold == done | {"dry_run": True}


def test_sync_keeps_photos_that_were_only_saved_again(patchface, enrolled, folder):
    before = ids(enrolled)
    for path in folder.glob("*/*.png"):
        path.write_bytes(encoded(np.array(Image.open(path)), "BMP"))
    patchface("enroll", folder, "--sync")
    assert ids(enrolled) == before


@pytest.mark.parametrize("content", [b"", b"junk", encoded(generated_face(0))[:200]])
def test_sync_keeps_the_sample_of_a_damaged_file(patchface, enrolled, folder, content):
    (folder / "person-0" / "0.png").write_bytes(content)
    result = patchface("enroll", folder, "--sync", code=1)
    assert roster(enrolled) == EVERYONE
    assert "Kept 1 old sample of person-0" in result.err


def test_sync_keeps_a_person_whose_folder_is_a_broken_link(patchface, enrolled, folder):
    shutil.rmtree(folder / "person-0")
    (folder / "person-0").symlink_to(folder / "unmounted")
    patchface("enroll", folder, "--sync", code=1)
    assert roster(enrolled) == EVERYONE


@pytest.mark.parametrize("wrong", ["missing", "empty", "people/person-0", "others", "."])
def test_sync_with_a_wrong_folder_changes_nothing(patchface, enrolled, tmp_path, wrong):
    before = ids(enrolled)
    (tmp_path / "empty").mkdir()
    write_gallery(tmp_path / "others", {"stranger": [generated_face(9)]})
    patchface("enroll", tmp_path / wrong, "--sync", code=1)
    assert ids(enrolled) == before


def test_sync_erases_most_of_a_gallery_only_by_force(patchface, enrolled, tmp_path):
    before = ids(enrolled)
    other_shots = write_gallery(tmp_path / "other", generated_gallery(4, 1, first_shot=5))
    assert "--force" in patchface("enroll", other_shots, "--sync", code=1).err
    assert ids(enrolled) >= before

    patchface("enroll", other_shots, "--sync", "--force")
    assert roster(enrolled) == dict.fromkeys(EVERYONE, 1)


def test_not_even_force_syncs_an_empty_folder(patchface, enrolled, tmp_path):
    (tmp_path / "empty").mkdir()
    patchface("enroll", tmp_path / "empty", "--sync", "--force", code=1)
    assert roster(enrolled) == EVERYONE


def test_labelled_vectors_are_enrolled_and_synced(patchface, client, tmp_path):
    file = tmp_path / "features.csv"
    file.write_text("ada,1,0.1,0\nada,0.9,0.2,0\nbob,0,1,0.3\n")
    patchface("enroll", file)
    file.write_text("ada,1,0.1,0\nbob,0,1,0.3\n")
    assert patchface("enroll", file, "--sync", "--json").json["enrolled"] == []
    assert roster(client) == {"ada": 1, "bob": 1}


def test_syncing_a_folder_whose_case_changed_erases_nothing(patchface, enrolled, folder):
    before = enrolled.samples()
    for person in list(folder.iterdir()):
        person.rename(folder / person.name.upper())
    patchface("enroll", folder, "--sync")
    (folder / "PERSON-0" / "0.png").write_bytes(b"damaged")
    patchface("enroll", folder, "--sync", code=1)
    assert enrolled.samples() == before
