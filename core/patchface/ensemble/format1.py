"""A format-1 ensemble as today's code scores it.

Its subspaces and vectors are kept. It recorded nothing of its photos' state, so they count as good
photos of unknown look, and only a training from the samples can do better.
"""

from dataclasses import replace

import numpy as np

from patchface.ensemble.cover import CleanPatches, FaceOrder
from patchface.ensemble.decision import Decision, Space
from patchface.ensemble.embedding import Embedding
from patchface.ensemble.evidence import EVIDENCE
from patchface.ensemble.framing import WHOLE, Framing
from patchface.ensemble.gradients import Gradients
from patchface.ensemble.learning import on_face
from patchface.ensemble.reading import Shared
from patchface.ensemble.scoring import Scorer
from patchface.ensemble.shortlist import Shortlist
from patchface.lre.format1 import encoder_of, generic_face_of, roster_of
from patchface.lre.roster import Block, Roster
from patchface.lre.rounding import to_bytes
from patchface.samples import InputKind
from patchface.stored import Arrays
from patchface.vision import Vision
from patchface.vision.state import CELLS, cover_classifier

# What the stored arrays were built with, whatever today's defaults are.
GRADIENTS = {
    "orientations": 6,
    "cell_shares": (1 / 48, 1 / 24, 1 / 14),
    "least_cells": 4,
    "dark_floor": 8,
    "smoothing": 0.6,
    "edge_saturation": 0.03,
    "selectivity": 0.45,
}
SKETCHED = (8, 20)
# Plain choices: how alike photos of unknown origin are taken to be, and how many people are asked.
UNKNOWN_SITTING = 0.5
MOST_COMPARED = 64


def converted(old: Arrays, input: InputKind, vision: Vision) -> Scorer:
    space: Space = "learned" if old["order.lengths"].size else "generic"
    framing = Framing(old.get("alignment", WHOLE))
    embedder = vision.embedder
    embedding = Embedding(embedder, framing, embedder.calibration()) if embedder else None
    shared, roster = _shared(old, input, framing), roster_of(old)
    shortlist = replace(Shortlist.for_model(input, bool(embedding)), sketched=SKETCHED)
    blocks = [_block(block, embedding, shared.voting, shortlist) for block in roster.blocks]
    roster = Roster(blocks, roster.slots)
    decision = Decision.fitted(input, space, embedded=bool(embedding))
    if embedding:
        decision = decision.with_caution(_shared_likeness(roster) / embedding.calibration.deviation)
    return Scorer(roster, embedding, shared, EVIDENCE[space], decision, shortlist)


def _shared(old: Arrays, input: InputKind, framing: Framing) -> Shared:
    encoder, alpha, order = encoder_of(old), old["alpha"], None
    if input == "photo":
        alpha = on_face(alpha, encoder.layout, framing)
    elif old["order.lengths"].size:
        order = FaceOrder(old["order.directions"], old["order.origins"], old["order.lengths"])
    width, height = old["size"].tolist()
    return Shared(
        replace(Gradients((width, height)), **GRADIENTS),  # type: ignore[arg-type]
        encoder,
        generic_face_of(old),
        (alpha / alpha.sum()).astype(np.float32),
        to_bytes(old["unrelated"]),
        CleanPatches(old["clean.mean"], old["clean.deviation"], encoder.layout.boxes),
        framing,
        cover_classifier() if input == "photo" else None,
        order,
    )


def _block(
    old: Block, embedding: Embedding | None, voting: np.ndarray, shortlist: Shortlist
) -> Block:
    people, count = old.bases.shape[1:3]
    sitting = (0, 1) if count == 1 else (UNKNOWN_SITTING, 0)
    facts = {
        "chance": old.facts["chance"],
        "flaws": np.zeros((people, 5), np.float32),
        "thumbnail": np.zeros((people, CELLS**2), np.float32),
        "colourless": np.zeros((people, 1), np.float32),
        "sitting": np.full((people, 2), sitting, np.float32),
    }
    if not shortlist.by_embedding:
        sketch = old.facts["sketch"].reshape(people, len(old.bases), -1)[:, voting]
        facts["sketch"] = to_bytes(sketch.reshape(people, -1))
    if embedding:
        # No blurred copies were made, so the bare photos stand in, under no digest.
        views, digests = old.facts["views"], old.facts["digests"]
        spoilt = (views.shape[1] - count) // 2
        facts["views"] = np.hstack([views[:, :count], views[:, :spoilt], views[:, count:]])
        facts["digests"] = np.insert(digests, [count] * spoilt, 0, axis=1)
        facts["prototypes"] = np.stack([embedding.prototypes(own, count) for own in facts["views"]])
        facts["views"] = facts["views"].astype(np.float16)
    return Block(to_bytes(old.bases[voting]), facts)


def _shared_likeness(roster: Roster) -> float:
    """The usual cosine between these people, which stands in for what their looks would show."""
    if len(roster) < 3:  # Two may be one person.
        return 0
    bare = roster.fact("prototypes")[:MOST_COMPARED, 0]
    return max(float(np.median((bare @ bare.T)[np.triu_indices(len(bare), 1)])), 0)
