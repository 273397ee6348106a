"""Public sets of real profiles, masks and webcam frames, and LFW by sex."""

from dataclasses import replace
from pathlib import Path

from patchface.errors import InputError
from patchface.evaluation.datasets import (
    DataSet,
    People,
    find_people,
    first_third,
    load_lfw,
    set_folder,
)

WOMEN = "lfw_women.txt"


def load_cfp(data: Path) -> DataSet:
    return _load(data, "cfp", r"(?:frontal|profile)-\d\d\.jpg", "001/frontal-01.jpg")


def load_mfr2(data: Path) -> DataSet:
    return _load(data, "mfr2", r"(?:bare|mask)-\d\d\.png", "AdrianDunbar/mask-01.png")


def load_nuaa(data: Path) -> DataSet:
    return _load(data, "nuaa", r"session\d-\d+\.jpg", "0001/session3-000.jpg")


def load_lfw_women(data: Path) -> DataSet:
    return _one_sex(data, women=True)


def load_lfw_men(data: Path) -> DataSet:
    return _one_sex(data, women=False)


def _load(data: Path, name: str, file: str, example: str) -> DataSet:
    people = find_people(set_folder(data, name), rf"([^/]+)/{file}", example)
    return DataSet(people, tuning=first_third(people))


def _one_sex(data: Path, women: bool) -> DataSet:
    lfw = load_lfw(data)
    if not (data / WOMEN).is_file():
        raise InputError("data_missing", f"{data} has no {WOMEN}; see docs/evaluation.md.")
    female = set((data / WOMEN).read_text(encoding="utf-8-sig").split())

    def those(people: People) -> People:
        return {
            name: items
            for name, items in people.items()
            if any(Path(item.name).name in female for item in items) == women
        }

    return replace(lfw, people=those(lfw.people), strangers=those(lfw.strangers))
