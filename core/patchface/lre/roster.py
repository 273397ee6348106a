"""What the model holds of each person, stacked so that scoring needs no loop over people."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np

# Blocks stay small enough that enrolling one person never copies the whole gallery.
BLOCK_PEOPLE = 256


@dataclass(frozen=True)
class Block:
    """k people with M samples each."""

    bases: np.ndarray  # (T, k, M, d)
    chance: np.ndarray  # (k, 2): mean and deviation of -log residual for an unrelated patch
    sketch: np.ndarray  # (k, S): a short summary to shortlist by
    # Each person's Embeddings, which are empty in a model without them.
    templates: np.ndarray
    views: np.ndarray
    digests: np.ndarray

    def __len__(self) -> int:
        return len(self.chance)

    def take(self, people: np.ndarray) -> Self:
        return type(self)(
            *(getattr(self, name).take(people, axis) for name, axis in PEOPLE_AXES.items())
        )

    @classmethod
    def joined(cls, blocks: Sequence[Self]) -> Self:
        return cls(
            *(
                np.concatenate([getattr(block, name) for block in blocks], axis)
                for name, axis in PEOPLE_AXES.items()
            )
        )


PEOPLE_AXES = {field.name: 1 if field.name == "bases" else 0 for field in fields(Block)}


@dataclass(frozen=True)
class Roster:
    blocks: Sequence[Block]
    slots: np.ndarray  # (K,): each person's place among all the blocks' people, end to end

    def __len__(self) -> int:
        return len(self.slots)

    @cached_property
    def starts(self) -> np.ndarray:
        return np.cumsum([0, *map(len, self.blocks)])

    @cached_property
    def chance(self) -> np.ndarray:
        return np.concatenate([block.chance for block in self.blocks])[self.slots]

    def known_views(self, people: np.ndarray) -> dict[int, np.ndarray]:
        """These people's embeddings, by the digest of what was embedded."""
        return {
            int(digest): view
            for block, _, places in self.located(people)
            for place in places
            for digest, view in zip(block.digests[place], block.views[place], strict=True)
        }

    def gather(self, parts: list[np.ndarray]) -> np.ndarray:
        """Results by block, with people on the last axis, as one array in the roster's order."""
        if len(parts) == 1 and np.array_equal(self.slots, np.arange(len(self.blocks[0]))):
            return parts[0]
        return np.concatenate(parts, axis=-1).take(self.slots, axis=-1)

    def located(self, people: np.ndarray) -> Iterator[tuple[Block, np.ndarray, np.ndarray]]:
        """Each block that holds some of `people`, which of them, and their places in it."""
        slots = self.slots[people]
        owners = np.searchsorted(self.starts, slots, side="right") - 1
        for owner in np.unique(owners):
            which = np.flatnonzero(owners == owner)
            yield self.blocks[owner], which, slots[which] - self.starts[owner]

    def edited(self, keep: np.ndarray, added: Self) -> Self:
        slots = np.concatenate([self.slots[keep], added.slots + self.starts[-1]])
        return type(self)([*self.blocks, *added.blocks], slots).tidied(waste=0.25)

    def tidied(self, waste: float = 0) -> Self:
        """Drop removed people from blocks that hold over `waste` of them, and join small blocks.

        A block joins only one that is no larger, so a person is copied a few times at most.
        """
        person_at = np.full(self.starts[-1], -1)
        person_at[self.slots] = np.arange(len(self))
        piles: dict[int, list[tuple[Block, np.ndarray]]] = {}
        for block, people in zip(self.blocks, np.split(person_at, self.starts[1:-1]), strict=False):
            present = np.flatnonzero(people >= 0)
            if not len(present):
                continue
            if len(present) < (1 - waste) * len(block):
                block, people = block.take(present), people[present]
            pile = piles.setdefault(block.bases.shape[2], [])
            while pile and len(pile[-1][0]) <= min(len(block), BLOCK_PEOPLE - len(block)):
                earlier, earlier_people = pile.pop()
                block = Block.joined([earlier, block])
                people = np.concatenate([earlier_people, people])
            pile.append((block, people))
        kept = [entry for pile in piles.values() for entry in pile]
        person_at = np.concatenate([np.empty(0, int), *(people for _, people in kept)])
        slots = np.argsort(person_at, kind="stable")[len(person_at) - len(self) :]
        return type(self)([block for block, _ in kept], slots)
