"""The parts of a format-1 file that every method on patches stored."""

from patchface.lre.encoder import Encoder
from patchface.lre.features import Pixels
from patchface.lre.learning import Shared
from patchface.lre.patches import Layout
from patchface.lre.roster import Block, Roster
from patchface.lre.space import GenericFace, Projection
from patchface.stored import Arrays


def shared_of(old: Arrays) -> Shared:
    width, height = old["size"].tolist()
    parts = encoder_of(old), generic_face_of(old), old["alpha"], old["unrelated"]
    return Shared(Pixels((width, height)), *parts, delta_share=0.1, printed_gfc_scale=0.05)


def encoder_of(old: Arrays) -> Encoder:
    layout = Layout(old["layout.boxes"], old["layout.index"], old["layout.scale"])
    projection = Projection(old["space.mean"], old["space.projection"], old["space.bias"])
    return Encoder(layout, projection if projection.matrix.size else None)


def generic_face_of(old: Arrays) -> GenericFace:
    return GenericFace(old["space.mean"], old["space.generic"])


def roster_of(old: Arrays, *facts: str) -> Roster:
    """With only these facts of each block, if any are named."""
    roster = Roster.restore(old)
    blocks = [
        Block(b.bases, {key: b.facts[key] for key in facts or b.facts}) for b in roster.blocks
    ]
    return Roster(blocks, roster.slots)
