"""Writes format1/: a home that every later release must open.

Run `python -m tests.service.storage.make_format1` only before format 1 is released. Afterwards a
failing test means that a migration is missing, and a new format gets a folder of its own.
"""

import shutil
import tempfile
from pathlib import Path

from tests.support.faces import generated_face
from tests.support.service import enrol, in_process, ok, train, wait_for_erasure

FIXTURE = Path(__file__).with_name("format1")
PEOPLE = ["Ada", "Bø/2", "李"]
# Each gallery is named after the method that it is trained with. The settings keep the files small.
TRAININGS = {
    "ensemble": {"face_size": 48, "dimensions": 16, "generic_rank": 2, "learn": False},
    "adaptive-lre": {"patches": 12, "patch_areas": [64], "generic_rank": 2},
    "mct": {"side": 24},
}


def face(person, shot):
    return generated_face(person, shot, size=(32, 28))


def write(home):
    with in_process(home, home / "no-weights") as http:
        for method, params in TRAININGS.items():
            http.params = {"gallery": method}
            ok(http.put(f"/galleries/{method}", json={"input": "crop"}))
            for person, name in enumerate([*PEOPLE[:2], "erased"]):
                enrol(http, name, *(face(person, shot) for shot in range(3)))
            ok(http.delete("/subjects/erased"))
            wait_for_erasure(http)
            train(http, method, params)
            enrol(http, PEOPLE[2], face(2, 3), face(2, 4))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder))
        shutil.rmtree(FIXTURE, ignore_errors=True)
        unwanted = shutil.ignore_patterns("queue.db*", "*.lock", ".scratch")
        shutil.copytree(folder, FIXTURE, ignore=unwanted)
