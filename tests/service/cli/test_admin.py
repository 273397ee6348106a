from patchface_service.client import Client
from tests.support.service import ServerProcess, eventually


def names(client):
    return [subject.name for subject in client.subjects()]


def test_people_are_added_renamed_merged_and_erased(patchface, enrolled, probes):
    patchface("subjects", "add", "[bold]A/B", probes / "person-0" / "0.png")
    assert "[bold]A/B  1" in patchface("subjects", "list").out
    patchface("subjects", "rename", "[bold]A/B", "person-0", code=1)
    patchface("subjects", "rename", "[bold]A/B", "person-0", "--merge")
    samples = patchface("subjects", "samples", "person-0", "--json").json
    assert len(samples) == 4

    patchface("subjects", "delete-sample", samples[0]["id"], "--yes")
    patchface("subjects", "delete", "person-3", "--yes")
    assert [subject.samples for subject in enrolled.subjects()] == [3, 3, 3]


def test_a_script_must_say_yes_to_erase(patchface, enrolled):
    assert "--yes" in patchface("subjects", "delete", "person-0", code=1).err
    assert "4 people" in patchface("galleries", "delete", enrolled.gallery, code=1).err
    assert len(names(enrolled)) == 4

    patchface("galleries", "delete", enrolled.gallery, "--yes")
    assert enrolled.gallery not in patchface("galleries", "list").out


def test_a_backup_of_a_live_service_restores_elsewhere(
    patchface, enrolled, server, tmp_path, no_weights
):
    patchface("backup", tmp_path / "backup", "--home", server.home)
    assert patchface("restore", tmp_path / "backup", "--home", tmp_path / "new", "--json").json[
        "people"
    ]
    with ServerProcess(tmp_path / "new", no_weights) as restored:
        assert names(Client(restored.url, gallery=enrolled.gallery)) == names(enrolled)


def test_keys_are_created_used_revoked_and_recovered(patchface, tmp_path, no_weights, monkeypatch):
    with ServerProcess(tmp_path / "home", no_weights) as server:
        monkeypatch.setenv("PATCHFACE_URL", server.url)
        admin = patchface("keys", "create", "me", "--scope", "admin").out
        assert "key" in patchface("subjects", "list", code=1).err
        monkeypatch.setenv("PATCHFACE_KEY", admin)
        options = ["--scope", "enroll", "--gallery", "default", "--json"]
        door = patchface("keys", "create", "door", *options).json
        assert (door["scopes"], door["gallery"]) == (["enroll"], "default")
        assert door["key"] not in patchface("keys", "list").out
        patchface("subjects", "list", "--key", door["key"])

        recovered = patchface("keys", "recover", "--home", server.home).out.strip()
        bearer = {"Authorization": f"Bearer {recovered}"}
        eventually(lambda: server.http.get("/keys", headers=bearer).is_success)
        patchface("keys", "revoke", door["id"], "--yes", "--key", recovered)
        patchface("subjects", "list", "--key", door["key"], code=1)
