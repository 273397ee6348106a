"""Writes identifications as JSON, in the shape of `schemas.faces`.

An answer lists hundreds of patches. Building and checking an object for each would take longer
than identifying the face, so their text is made once a model, and only its digits are filled in.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from pydantic_core import to_json

from patchface.errors import InputError
from patchface.models.results import Patches
from patchface.sequences.tracks import Track
from patchface_service.galleries.recognition import Recognised, Recogniser

DECIMALS = 6
BLANK = b"#." + b"#" * DECIMALS
PLACE_VALUES = 10 ** np.arange(DECIMALS, -1, -1, dtype=np.int32)


def identification_json(
    recogniser: Recogniser, faces: Sequence[Recognised], patches: bool
) -> bytes:
    return _answer(recogniser, "faces", (_face(face, patches) for face in faces))


def batch_json(recogniser: Recogniser, results: Iterable[bytes]) -> bytes:
    return _answer(recogniser, "results", results)


def batch_result_json(result: Sequence[Recognised] | InputError, patches: bool) -> bytes:
    if isinstance(result, InputError):
        return to_json({"faces": [], "error": {"code": result.code, "detail": result.detail}})
    return _with_list({"error": None}, "faces", (_face(face, patches) for face in result))


def sequence_json(facts: dict[str, object], tracks: Iterable[Track], patches: bool) -> bytes:
    return _with_list(facts, "tracks", (_track(track, patches) for track in tracks))


def heading(recogniser: Recogniser) -> dict[str, object]:
    notice = {"notice": recogniser.notice} if recogniser.notice else {}
    return {"model": recogniser.model_id, **notice}


def _answer(recogniser: Recogniser, name: str, items: Iterable[bytes]) -> bytes:
    return _with_list(heading(recogniser), name, items)


def _track(track: Track, patches: bool) -> bytes:
    start, end = (round(each, 3) for each in track.seconds) if track.seconds else (None, None)
    counts = ("first_frame", "last_frame", "best_frame", "sightings")
    when = {name: getattr(track, name) for name in counts} | {"start": start, "end": end}
    return _face(Recognised(track.face, track.identification), patches, **when)


def _face(recognised: Recognised, patches: bool, **more: object) -> bytes:
    face, found = recognised.face, recognised.identification
    fields = {
        "box": face and face.box._asdict(),
        "subject": found.subject,
        "confidence": found.confidence,
        "threshold": found.threshold,
        "candidates": [vars(candidate) for candidate in found.candidates],
        "quality": face and vars(face.quality),
        "occlusion": found.occlusion,
        "embedding_weight": found.embedding_weight,
        "converged": found.converged,
        "transform": face and face.transform.astype(float).round(3).tolist(),
    }
    return _with_list(fields | more, "patches", [_patches(found.patches)] if patches else [])


def _with_list(fields: dict[str, object], name: str, items: Iterable[bytes]) -> bytes:
    return b'%b,"%b":[%b]}' % (to_json(fields)[:-1], name.encode(), b",".join(items))


def _patches(patches: Patches) -> bytes:
    constants = np.column_stack([patches.boxes, patches.alpha]).astype(float)
    template, blanks = _template(constants.tobytes())
    shares = np.column_stack([patches.gfc, patches.weight]).clip(0, 1)
    scaled = np.rint(shares * PLACE_VALUES[0]).astype(np.int32).reshape(-1, 1)
    text = template.copy()
    text[blanks] = (scaled // PLACE_VALUES % 10 + ord("0")).ravel()
    return text.tobytes()


@lru_cache(maxsize=16)
def _template(constants: bytes) -> tuple[np.ndarray, np.ndarray]:
    """The patches' text, and where in it each digit of `gfc` and `weight` goes."""
    patch = b'{"x":%.6g,"y":%.6g,"width":%.6g,"height":%.6g,"alpha":%.6g,"gfc":%b,"weight":%b}'
    rows = np.frombuffer(constants).reshape(-1, 5).tolist()
    text = np.frombuffer(b",".join(patch % (*row, BLANK, BLANK) for row in rows), np.uint8)
    return text, np.flatnonzero(text == ord("#"))
