"""The loaders, on miniatures of the layouts that the owners distribute."""

import gzip

import numpy as np
import pytest
from PIL import Image

from patchface.errors import InputError
from patchface.evaluation import datasets
from tests.support.faces import generated_gallery, write_gallery


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def files_of(people):
    return {name: [item.source.name for item in items] for name, items in people.items()}


@pytest.mark.parametrize("given", ["CroppedYale", "."])
def test_yale_b_leaves_out_ambient_bad_and_stray_files(tmp_path, given):
    good = ["yaleB11_P00A+000E+00.pgm", "yaleB11_P00A-110E-20.pgm"]
    stray = ["yaleB11_P00_Ambient.pgm", "yaleB11_P00A+050E-40.pgm.bad", "yaleB11_P00.info"]
    touch(tmp_path / "CroppedYale" / "yaleB11", *good, *stray, "WS_FTP.LOG")
    assert files_of(datasets.load_yaleb(tmp_path / given).people) == {"yaleB11": good}


def test_ar_is_one_flat_folder_in_either_case_without_its_corrupt_file(tmp_path):
    touch(tmp_path / "test2", "M-001-01.bmp", "m-001-02.bmp", "W-027-13.bmp", "W-027-14.bmp")
    assert files_of(datasets.load_ar(tmp_path).people) == {
        "m-001": ["M-001-01.bmp", "m-001-02.bmp"],
        "w-027": ["W-027-13.bmp"],
    }


def test_whole_lfw_gives_ten_photos_of_those_who_have_ten_and_one_of_each_stranger(tmp_path):
    for name, photos in {"Ann_Lee": 12, "Bo": 10, "Cy_O'Neil": 9, "Di": 1}.items():
        touch(tmp_path / "lfw" / name, *(f"{name}_{n + 1:04}.jpg" for n in range(photos)))
    data = datasets.load_lfw(tmp_path)
    assert files_of(data.people)["Ann_Lee"] == [f"Ann_Lee_{n:04}.jpg" for n in range(1, 11)]
    assert list(data.people) == ["Ann_Lee", "Bo"]
    assert files_of(data.strangers) == {"Cy_O'Neil": ["Cy_O'Neil_0001.jpg"], "Di": ["Di_0001.jpg"]}


def test_lfw_a_is_cut_to_its_central_121_pixels(tmp_path):
    photo = np.zeros((250, 250), np.uint8)
    photo[64:185, 64:185] = 255
    (tmp_path / "lfw2" / "Bo").mkdir(parents=True)
    for n in range(1, 11):
        Image.fromarray(photo).save(tmp_path / "lfw2" / "Bo" / f"Bo_{n:04}.jpg", "PNG")
    crop = datasets.load_lfwa(tmp_path).people["Bo"][0].values()
    assert crop.shape == (121, 121)
    assert crop.min() == 255


def test_lfw_is_never_taken_for_lfw_a(tmp_path):
    touch(tmp_path / "lfw" / "Bo", *(f"Bo_{n:04}.jpg" for n in range(1, 11)))
    with pytest.raises(InputError, match="does not hold the data set"):
        datasets.load_lfwa(tmp_path)


def test_usps_text_runs_from_minus_one_to_one(tmp_path):
    for part, digit in [("train", 6), ("test", 9)]:
        row = f"{digit}.0000 " + "-1.0 1.0 " * 128 + "\n"
        (tmp_path / f"zip.{part}.gz").write_bytes(gzip.compress(2 * row.encode()))
    data = datasets.load_usps(tmp_path)
    assert (list(data.people), list(data.probes)) == (["6"], ["9"])
    assert data.people["6"][0].values().tolist() == [[0, 255] * 8] * 16


def test_own_probes_of_people_who_are_not_enrolled_are_strangers(tmp_path):
    gallery = write_gallery(tmp_path / "gallery", generated_gallery(2, 1))
    probes = write_gallery(tmp_path / "probes", generated_gallery(3, 1))
    data = datasets.load_own(gallery, probes)
    assert list(data.probes) == ["person-0", "person-1"]
    assert list(data.strangers) == ["person-2"]


def test_an_enrolled_person_cannot_be_a_stranger(tmp_path):
    gallery = write_gallery(tmp_path, generated_gallery(1, 1))
    with pytest.raises(InputError, match="person-0"):
        datasets.load_own(gallery, strangers=gallery)


def test_own_probes_are_matched_to_the_gallerys_spellings_and_columns(tmp_path):
    (tmp_path / "gallery.csv").write_text("label,height,width\nAda,1,2\n")
    (tmp_path / "probes.csv").write_text("label,width,height\nada,4,3\n")
    data = datasets.load_own(tmp_path / "gallery.csv", tmp_path / "probes.csv")
    assert data.probes["Ada"][0].values().tolist() == [3, 4]
