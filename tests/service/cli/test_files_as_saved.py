import os
import subprocess
import sys

from tests.support.faces import encoded, generated_face

C_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
PEOPLE = {"Zoë": (1, 0, 0), "李": (0, 1, 0), "Cy": (0, 0, 1)}


def in_c_locale(*arguments):
    command = [sys.executable, "-m", "patchface_service.cli", *arguments]
    return subprocess.check_output(command, env=os.environ | C_LOCALE).decode()


def test_columns_in_another_order_give_the_same_table_in_any_locale(patchface, tmp_path):
    people, probes, model = (tmp_path / name for name in ("people.csv", "probes.csv", "model"))
    rows = [f"{who},{x},{y},{z + n / 50}" for who, (x, y, z) in PEOPLE.items() for n in range(4)]
    people.write_text("\n".join(["label,red,green,blue", *rows]), "utf-8")
    probes.write_text("\n".join(["blue,red,green", "0.03,1,0", "0.03,0,1", "1,0,0"]))
    patchface("train", people, "--out", model)
    table = in_c_locale("identify", probes, "--model", model)
    assert [line.split()[1] for line in table.splitlines()[1:]] == list(PEOPLE)


def test_folders_and_arguments_keep_their_letters_in_any_locale(client, tmp_path):
    (tmp_path / "Zoë").mkdir()
    (tmp_path / "Zoë" / "é.png").write_bytes(encoded(generated_face(0)))
    in_c_locale("enroll", tmp_path, "--input", "crop")
    in_c_locale("subjects", "rename", "Zoë", "李")
    assert [each.name for each in client.subjects()] == ["李"]
