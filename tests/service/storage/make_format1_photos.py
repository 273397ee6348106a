"""Wrote format1-photos/ with the code of commit 18c0091: a trained photo gallery, and its answers.

It shows how the fixture was made. Never run it again: format 1 is released.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from tests.support.drawn import drawn_photo
from tests.support.faces import encoded
from tests.support.service import enrol, identify, in_process, train

FIXTURE = Path(__file__).with_name("format1-photos")
PEOPLE, STRANGERS = range(9), range(9, 15)
SMALL = {"face_size": 48, "dimensions": 16, "generic_rank": 2}


def probes():
    """Each file's name, whom it shows, and its pixels."""
    for person in (*PEOPLE, *STRANGERS):
        name = f"person-{person}" if person in PEOPLE else None
        photo = drawn_photo(person, 9)
        yield f"{person}.jpg", name, photo
        if person % 3 == 0:
            photo = photo.copy()
            photo[95:130, 45:115] = (70, 110, 160)
            yield f"{person}-covered.jpg", name, photo


def write(home, weights):
    (FIXTURE / "probes").mkdir(parents=True)
    answers = {}
    with in_process(home, weights) as http:
        for person in PEOPLE:
            enrol(http, f"person-{person}", *(drawn_photo(person, shot) for shot in range(3)))
        train(http, "ensemble", SMALL)
        for file, person, photo in probes():
            (FIXTURE / "probes" / file).write_bytes(data := encoded(photo, "JPEG", quality=85))
            face = identify(http, data, top_k=3, patches=False)
            answers[file] = {"person": person} | {
                key: face[key] for key in ("subject", "confidence", "occlusion", "candidates")
            }
    (FIXTURE / "answers.json").write_text(json.dumps(answers, indent=1) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder), Path(sys.argv[1]))
        unwanted = shutil.ignore_patterns("queue.db*", "*.lock", ".scratch")
        shutil.copytree(folder, FIXTURE / "home", ignore=unwanted)
