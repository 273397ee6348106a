"""How alike a probe and a person's photos are in state, whoever they show.

Two faces in the same sunglasses, blur or studio resemble each other even if they are strangers.
The more of that a pair shares, the more it must show.
"""

import numpy as np

from patchface.ensemble.reading import Reading
from patchface.lre.patches import unit
from patchface.lre.roster import Roster
from patchface.stored import Arrays

# The columns of `likeness`. First come the flaws that both have. The rest count as far as the probe
# has no flaw of its own: how alike the thumbnails look, and whether the person's photos all come
# from one sitting, whose state a stranger may then share. Last, both may be without colour.
KINDS: tuple[str, ...] = ("soft", "blur", "eyes", "mouth", "turn")
KINDS += ("same state", "look", "close look", "sitting", "one photo", "sitting and look")
KINDS += ("colourless",)
# Plain choices, and part of the model format.
CLOSE_LOOK = 0.5
ONE_PHOTO = 0.4  # counts as a sitting whose photos are so alike


def state_facts(read: Reading, people: int) -> Arrays:
    """Of people with equally many samples, who were read one after another."""
    points = unit(read.points[..., :-1]).reshape(
        len(read.points), people, -1, read.points.shape[2] - 1
    )
    count = points.shape[2]
    # The mean cosine between two of a person's photos. It is high if they are from one sitting.
    alike = (np.square(points.sum(axis=2)).sum(axis=2).mean(axis=0) - count) / max(
        count**2 - count, 1
    )
    flaws, thumbnail, colourless = (
        part.reshape(people, count, -1).mean(axis=1, dtype=np.float32)
        for part in (read.states.flaws, read.states.thumbnail, read.states.colourless)
    )
    sitting = np.column_stack([alike * (count > 1), np.full(people, count == 1)])
    return {
        "flaws": flaws,
        "thumbnail": thumbnail,
        "colourless": colourless,
        "sitting": sitting.astype(np.float32),
    }


def looks(roster: Roster, people: np.ndarray, read: Reading) -> np.ndarray:
    """(n, P): the mean correlation of each probe's thumbnail with each person's."""
    return read.states.thumbnail @ roster.fact("thumbnail", people).T


def likeness(roster: Roster, people: np.ndarray, read: Reading, look: np.ndarray) -> np.ndarray:
    """(n, P, KINDS)."""
    flaws = read.states.flaws[:, None]
    shared_flaws = np.minimum(flaws, roster.fact("flaws", people))
    sitting = roster.fact("sitting", people)
    look = np.maximum(look, 0)
    same_state = 1 - (flaws - shared_flaws).max(axis=2, keepdims=True).clip(max=1)
    alike = [
        np.ones_like(look),
        look,
        np.maximum(look - CLOSE_LOOK, 0),
        np.broadcast_to(sitting, (*look.shape, 2)),
        look * (sitting @ [1, ONE_PHOTO]),
    ]
    colourless = read.states.colourless[:, None, None] * roster.fact("colourless", people)
    return np.dstack([shared_flaws, same_state * np.dstack(alike), colourless]).astype(np.float32)
