import pytest
from PIL import Image

from tests.support.faces import generated_gallery, write_gallery

QUICK = ("--method", "nn", "--seeds", 2)


def test_a_folder_of_people_gives_a_table(patchface, folder):
    out = patchface("evaluate", "--data", folder, "--input", "crop", *QUICK).out
    assert "| people   | all: 4 | nn     | 100.00 ± 0.00 (100.00) |" in out
    assert "over 2 seeds, without weights" in out


def test_crops_taken_for_photos_are_refused_with_the_cure(patchface, tmp_path):
    folder = write_gallery(tmp_path, generated_gallery(2, 2, size=(16, 16)))
    assert "crop" in patchface("evaluate", "--data", folder, *QUICK, code=1).err


def test_json_holds_every_run_of_a_sweep_with_the_papers_settings(patchface, orl):
    sweep = ("--paper", "--dimensions", 2, "--dimensions", 40, "--people", 10)
    few, many = patchface("evaluate", "orl-5", "--data", orl, *QUICK, *sweep, "--json").json
    assert few["params"] == {"features": "pixels", "projection": "pca", "dimensions": 2}
    rank1 = [result["sets"]["all"]["full"]["rank1"] for result in (few, many)]
    assert len(rank1[0]["runs"]) == 2
    assert rank1[0]["mean"] < rank1[1]["mean"]


def test_plots_are_drawn_for_what_was_measured(patchface, orl, tmp_path):
    method = ("--method", "boosted-lre", "--param", "patches=12", "--param", "budgets=[10]")
    sizes = ("--dimensions", 10, "--dimensions", 20, "--people", 4, "--seeds", 1)
    patchface("evaluate", "orl-open", "--data", orl, *method, *sizes, "--plots", tmp_path / "new")
    drawn = {path.stem.removeprefix("orl-open-"): path for path in (tmp_path / "new").iterdir()}
    assert set(drawn) == {"cmc", "strangers", "dimensions", "boosting", "patches-boosted-lre"}
    assert all(Image.open(path).format == "PNG" for path in drawn.values())


def test_a_paper_s_table_shows_the_printed_figures(patchface, shared_data):
    options = ("--table", "lre-3", "--method", "def", "--seeds", 1)
    out = patchface("evaluate", "--data", shared_data, *options).out
    (row,) = [line for line in out.splitlines() if line.startswith("| def")]
    assert all(f"({figure})" in row for figure in (88.2, 91.2, 85.2))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["yale"], "no protocol 'yale'. Use one of: yaleb-30"),
        (["orl-5", "yaleb-30"], "no file such as yaleB01/"),
        (["orl-5", "--set", "eyes"], "no probe set 'eyes'"),
        (["orl-5", "--method", "svm"], "no method 'svm'"),
        (["orl-5", "--dimensions", 5000], "dimensions: "),
        (["orl-5", "--people", 41], "has 40 people to enrol, and needs 41"),
        (["orl-5", "--enrol", 10], "Enrol fewer"),
        (["--table", "lre-5"], "no table 'lre-5'"),
        (["--table", "lre-1", "--enrol", 3], "--table fixes"),
        (["--table", "mct-2", "--method", "lre"], "no row"),
    ],
)
def test_a_wrong_request_is_one_line_that_names_the_cause(patchface, orl, arguments, cause):
    result = patchface("evaluate", "--data", orl, *arguments, code=1)
    (line,) = result.err.splitlines()
    assert cause in line
    assert not result.out
