import io

from tests.support.faces import generated_gallery
from tests.support.service import enrol_crops, gallery_state, in_process, ok


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_restore_asks_at_a_terminal_and_says_what_it_erased_again(
    patchface, tmp_path, no_weights, monkeypatch
):
    arguments = tmp_path / "backup", "--home", tmp_path / "home"
    with in_process(tmp_path / "home", no_weights, run_jobs=False) as http:
        enrol_crops(http, generated_gallery(people=3, shots=2))
        patchface("backup", *arguments)
        ok(http.delete("/subjects/person-1"))
        ok(http.put("/galleries/newer"))

        monkeypatch.setattr("sys.stdin", Terminal("n\n"))
        assert "2 galleries, 2 people" in patchface("restore", *arguments, code=1).err
        ok(http.get("/galleries/newer"))

        monkeypatch.setattr("sys.stdin", Terminal("y\n"))
        last_line = patchface("restore", *arguments).out.splitlines()[-1]
        assert last_line.startswith("Erased again")
        assert "1 person, 2 samples" in last_line
        assert (http.get("/galleries/newer").status_code, gallery_state(http)["people"]) == (404, 2)

        patchface("restore", *arguments, "--yes")
        monkeypatch.setattr("sys.stdin", io.StringIO())
        assert patchface("restore", *arguments, "--json").json["erased_again"]["people"] == 1
