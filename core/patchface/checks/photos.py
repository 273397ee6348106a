"""Picks a person's face in each of their photos, and lists what speaks against enrolling it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from patchface.checks.identity import (
    DOUBTFUL_BELOW,
    Register,
    Signature,
    fit,
    match,
    signature_of,
)
from patchface.checks.usable import advice, why_unusable
from patchface.errors import InputError
from patchface.vision import Face, FaceChoice, StoredFace, Vision
from patchface.vision.calibration import Calibration
from patchface.vision.enrolment import choose_face

# Plain choices, which bound the time spent on a group photo.
MOST_FACES_TRIED = 32
MOST_PHOTOS_ASKED = 4
PLAINLY_THEM = 5.5


@dataclass(frozen=True)
class Finding:
    code: str
    detail: str
    refuses: bool = False  # unless it is forced; any other finding is a warning
    owner: str | None = None  # of the face, for `already_enrolled`


DIFFERENT = Finding("different_person", "The face is not that of this person's other photos.", True)
DOUBTFUL = Finding(
    "doubtful_person",
    "The face is not much like this person's other photos. Check that it is theirs.",
)


@dataclass(frozen=True)
class Photo:
    face: Face
    stored: StoredFace
    findings: tuple[Finding, ...]  # those that need no gallery
    vision: Vision

    @cached_property
    def signature(self) -> Signature | None:
        return signature_of(self.face.sample, self.face.quality, self.vision)

    @property
    def guessed(self) -> bool:
        """Whether it was one of several faces, and only its size spoke for it."""
        return any(each.code == "other_faces" for each in self.findings)


def read_photos(
    files: Sequence[Callable[[], bytes]],
    vision: Vision,
    choice: FaceChoice,
    own: Sequence[Signature],
) -> list[Photo | InputError]:
    """One person's. Of several faces, the one that matches is taken, unless `choice` names one.

    It must match `own`, or for a new person those of the photos that show them alone.
    """
    results: dict[int, Photo | InputError] = {}

    def known() -> Sequence[Signature]:
        if own:
            return own
        alone = (each for each in results.values() if isinstance(each, Photo) and not each.guessed)
        signatures = (each.signature for each in islice(alone, MOST_PHOTOS_ASKED))
        return [each for each in signatures if each and each.grade != "lost"]

    def read(index: int) -> None:
        try:
            results[index] = _read_photo(files[index](), vision, choice, known)
        except InputError as error:
            results[index] = error.with_traceback(None)  # whose frames hold the decoded photo

    too_early = []
    for index in range(len(files)):
        read(index)
        if _is_open(results[index]) and not known():
            too_early.append(index)
    for index in too_early if too_early and known() else ():
        read(index)
    return list(results.values())


def identity_findings(
    faces: Sequence[Signature], person: str | None, register: Register
) -> list[list[Finding]]:
    """For each face that is to be added to a person, who is None if new."""
    enrolled, calibration = register.of(person), register.calibration
    own = list(enrolled)
    findings: list[list[Finding]] = [[] for _ in faces]
    for index in _most_typical_first(faces, own, calibration):
        face, found = faces[index], findings[index]
        if owner := register.owner(face, person, enrolled):
            found.append(Finding("already_enrolled", "The face is already enrolled.", True, owner))
        fitting = fit(face, own, calibration) if own else "same"
        if fitting != "same":
            found.append(DIFFERENT if fitting == "different" else DOUBTFUL)
        elif face.grade != "lost":
            own.append(face)
    return findings


def _read_photo(
    data: bytes, vision: Vision, choice: FaceChoice, known: Callable[[], Sequence[Signature]]
) -> Photo:
    faces, stored = vision.read_candidates(data)
    open_choice = choice is None and len(faces) > 1
    chosen = _matching(faces, known(), vision) if open_choice else None
    findings = []
    if chosen is None:
        size = faces[0].image_size if faces else (0, 0)
        chosen = choose_face([face.box for face in faces], size, choice)
        if open_choice:
            detail = f"The largest of {len(faces)} faces was taken, and the others passed over."
            findings.append(Finding("other_faces", f"{detail} To take another, set `face`."))
    face = faces[chosen]
    if reason := why_unusable(face, vision):
        findings.append(Finding("poor_quality", reason, refuses=True))
    elif face.quality.problems:
        findings.append(Finding("low_quality", f"The face could be better. {advice(face.quality)}"))
    return Photo(face, stored(chosen), tuple(findings), vision)


def _is_open(result: Photo | InputError) -> bool:
    return result.guessed if isinstance(result, Photo) else result.code == "several_faces"


def _matching(faces: Sequence[Face], own: Sequence[Signature], vision: Vision) -> int | None:
    if not (own and vision.embedder):
        return None
    calibration, matches = vision.embedder.calibration(), []
    for face in faces[:MOST_FACES_TRIED]:
        signature = Signature(vision.embedder.embed_ahead(face.sample), "clear")
        matches.append(match(signature, own, calibration) - calibration.caution)
        if matches[-1] >= PLAINLY_THEM:
            break
    return int(np.argmax(matches)) if max(matches) >= min(DOUBTFUL_BELOW) else None


def _most_typical_first(
    faces: Sequence[Signature], own: Sequence[Signature], calibration: Calibration
) -> list[int]:
    """So that a wrong photo is the one blamed, even if it comes first among a new person's."""
    vectors = calibration.apply(np.stack([each.vector for each in (*faces, *own)]))
    support = vectors[: len(faces)] @ vectors.sum(axis=0)
    return sorted(range(len(faces)), key=lambda index: -round(float(support[index]), 3))
