import numpy as np
import pytest

from patchface.errors import InputError, LimitError
from patchface.vectors import gallery_headings, holds_vectors, read_vector_gallery, read_vectors
from tests.support.faces import generated_gallery, write_gallery

PEOPLE = {"ada": [[0.25, -1.5, 3], [0.5, 0.75, 1]], "Zoë Lee": [[1234.5, 0.125, -2]]}
ROWS = np.array([[0.25, -1.5, 3], [1234.5, 0.125, -2], [0.5, 0.75, 1]])
LABELS = ["ada", "Zoë Lee", "ada"]
BODY = "ada,0.25,-1.5,3\nZoë Lee,1234.5,0.125,-2\nada,0.5,0.75,1\n"
CSV = "label,a,b,c\n" + BODY


def listed(people):
    return {name: [row.tolist() for row in rows] for name, rows in people.items()}


def written(folder, text, name="vectors.csv"):
    (folder / name).write_bytes(text.encode())
    return folder / name


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        BODY,
        "\ufeff" + CSV.replace("\n", "\r\n"),
        CSV.replace(",", "\t"),
        CSV.replace(",", ";").replace(".", ","),
        CSV.replace(",", " , ").replace("\n", ",,\n\n"),
        "Features of 2024,,\n\n" + CSV,
        CSV.replace("ada,0.5", "ADA\u200b,0.5"),
        "Subject,400,410,420\n" + BODY,
        CSV.replace("Zoë Lee", '"Zoe\u0308  Lee"'),
        "0.25,-1.5,3,ada\n1234.5,0.125,-2,Zoë Lee\n0.5,0.75,1,ada\n",
        ",0,1,2,who\n0,0.25,-1.5,3,ada\n1,1234.5,0.125,-2,Zoë Lee\n2,0.5,0.75,1,ada\n",
        "id,name,a,b,c,note\n7,ada,.25,-1.5,3,ok\n8,Zoë Lee,1234.5,.125,-2,\n9,ada,.5,.75,1\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    assert listed(read_vector_gallery(written(tmp_path, text))) == PEOPLE


@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
@pytest.mark.parametrize("header", ["", "first second third"])
def test_what_numpy_writes_as_text_is_read_back(tmp_path, delimiter, header):
    np.savetxt(tmp_path / "x.csv", ROWS, delimiter=delimiter, header=header.replace(" ", delimiter))
    vectors = read_vectors(tmp_path / "x.csv")
    assert vectors.rows.tolist() == ROWS.tolist()
    assert vectors.labels is None


def test_a_number_is_a_label_only_where_one_is_needed(tmp_path):
    path = written(tmp_path, "7,0.5,1.5\n8,2.5,0.25\n")
    assert listed(read_vector_gallery(path)) == {"7": [[0.5, 1.5]], "8": [[2.5, 0.25]]}
    assert read_vectors(path, length=2).labels == ["7", "8"]
    assert read_vectors(path, length=3).rows.shape == (2, 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CSV.replace("0.125", "nan"), "Line 3: Value 2 .* NaN"),
        (CSV.replace("0.125", "n/a"), "Line 3, column 3: 'n/a'"),
        (CSV.replace("0.125", ""), "Line 3, column 3"),
        (CSV.replace(",0.125", ""), "Line 3, column 4: a number is missing"),
        ("Features, 2024\n\n" + CSV, "Line 3 has 4 values.* remove any title"),
        ("label,a,b,c\n,mm,mm,mm\n" + BODY, "Line 2, column 2: 'mm'.* units"),
        (CSV.replace("ada", "ada\0", 1), "Line 2: .* control characters"),
        (CSV + "bob,0,0,0\n", "Line 5: .* all zeros"),
        (CSV + ",1,2,3\n", "Line 5 has no label"),
        (CSV + "Total,1,2,3\n", "'Total' looks like a summary"),
        (CSV + "ada.,1,2,3\n", "'ada' and 'ada.'"),
        (CSV + "q,1,2,3\nQ,3,2,1\n", "'q' and 'Q'"),
        ('ada,"1,234",5\n', "thousands or decimals"),
        ("3,1,2\n4,5,6\n", "none is clearly a label"),
        ("label,a,b\n", "no vectors"),
        ("", "no vectors"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"vectors.csv: .*{cause}"):
        read_vector_gallery(written(tmp_path, text))


def test_another_encoding_is_named(tmp_path):
    (tmp_path / "x.csv").write_bytes(CSV.encode("cp1252"))
    with pytest.raises(InputError, match="not UTF-8"):
        read_vectors(tmp_path / "x.csv")


@pytest.mark.parametrize("names", [("vectors", "labels"), ("X", "y"), ("arr_0", "arr_1")])
def test_an_npz_pairs_vectors_with_labels(tmp_path, names):
    np.savez(tmp_path / "x.npz", **dict(zip(names, (ROWS, LABELS), strict=True)))
    assert listed(read_vector_gallery(tmp_path / "x.npz")) == PEOPLE


def test_labels_saved_as_floats_name_whole_numbers(tmp_path):
    np.savez(tmp_path / "x.npz", X=ROWS, y=[[1.0], [10.0], [1.0]])
    assert read_vectors(tmp_path / "x.npz").labels == ["1", "10", "1"]


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"vectors": ROWS, "labels": np.array(LABELS, object)}, "Python objects"),
        ({"vectors": ROWS, "labels": LABELS[:2]}, "3 vectors and 2 labels"),
        ({"train": ROWS, "test": ROWS}, "of: train, test"),
        ({"vectors": ROWS[None], "labels": LABELS}, r"shape \(1, 3, 3\)"),
        ({"vectors": ROWS * 1j, "labels": LABELS}, "complex"),
        ({"vectors": ROWS}, "no labels"),
    ],
)
def test_a_faulty_npz_is_refused_with_its_cause(tmp_path, arrays, cause):
    np.savez(tmp_path / "x.npz", **arrays)
    with pytest.raises(InputError, match=cause):
        read_vector_gallery(tmp_path / "x.npz")


@pytest.mark.parametrize("save", [np.save, np.savez_compressed])
def test_a_file_cut_short_anywhere_is_refused(tmp_path, save):
    save(tmp_path / "x", ROWS)
    (path,) = tmp_path.iterdir()
    whole = path.read_bytes()
    for size in range(0, len(whole), 7):
        path.write_bytes(whole[:size])
        with pytest.raises(InputError, match="damaged"):
            read_vectors(path)


def test_an_npz_is_limited_by_what_it_unpacks_to(tmp_path, monkeypatch):
    np.savez_compressed(tmp_path / "x.npz", np.ones((100, 100)))
    monkeypatch.setattr("patchface.vectors.table.MAX_BYTES", 10_000)
    with pytest.raises(LimitError, match="limit is 10,000"):
        read_vectors(tmp_path / "x.npz")


def test_a_folder_has_a_file_or_a_subfolder_a_person(tmp_path):
    np.save(tmp_path / "Zoë Lee.npy", ROWS[1])
    (tmp_path / "ada").mkdir()
    np.save(tmp_path / "ada" / "1.npy", ROWS[:1])
    written(tmp_path / "ada", "0.5,0.75,1", "2.CSV")
    written(tmp_path / "ada", "junk", "._1.npy")
    assert holds_vectors(tmp_path)
    assert listed(read_vector_gallery(tmp_path)) == PEOPLE

    np.save(tmp_path / "bob.npy", np.ones(4))
    with pytest.raises(InputError, match=r"bob\.npy: Row 1: The vector has 4 values"):
        read_vector_gallery(tmp_path)


def test_a_spreadsheet_beside_photos_does_not_make_them_vectors(tmp_path):
    written(write_gallery(tmp_path, generated_gallery(1, 1)), CSV)
    assert not holds_vectors(tmp_path)


def test_probes_need_no_labels_but_hold_no_totals(tmp_path):
    for text in ("label,a,b\n,1,2\n,3,4\n", "a,b,label\n1,2,\n3,4,ada\n", ",1,2\n,3,4\n"):
        assert read_vectors(written(tmp_path, text), 2).rows.tolist() == [[1, 2], [3, 4]]
    with pytest.raises(InputError, match="Line 5: The row 'Total' looks like a summary"):
        read_vectors(written(tmp_path, CSV + "Total,1,2,3\n"), 3)


def test_headed_columns_are_matched_to_the_gallerys(tmp_path):
    headings = gallery_headings(written(tmp_path, CSV, "ada.csv"))
    path = written(tmp_path, "C,a,b\n3,1,2\n", "bo.csv")
    assert read_vectors(path, 3, headings=headings).rows.tolist() == [[1, 2, 3]]
    assert listed(read_vector_gallery(tmp_path))["bo"] == [[1, 2, 3]]
    with pytest.raises(InputError, match="'z' where the gallery has 'b'"):
        read_vectors(written(tmp_path, "a,z,c\n1,2,3\n"), 3, headings=headings)


def test_numbered_columns_out_of_order_are_refused_without_the_gallerys_headings(tmp_path):
    with pytest.raises(InputError, match="in order from f1 to f3"):
        read_vectors(written(tmp_path, "f3,f2,f1,label\n3,2,1,ada\n"), 3)
