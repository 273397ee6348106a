"""What the model holds of each person, stacked so that scoring needs no loop over people."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from patchface.lre.subspaces import residuals
from patchface.stored import Arrays

# Blocks stay small enough that enrolling one person never copies the whole gallery.
BLOCK_PEOPLE = 256
FLOATS_AT_ONCE = 2**23
# The order of the bases in a file. BLAS scores everybody nearly twice as fast by coordinate, while
# scoring a few people needs each one's numbers together.
BY_PERSON, BY_PATCH, BY_COORDINATE = (1, 0, 2, 3), (0, 1, 2, 3), (0, 3, 1, 2)


@dataclass(frozen=True)
class Block:
    """k people with M samples each."""

    bases: np.ndarray  # (T, k, M, d), as floats or as `rounding.to_bytes` gives them
    facts: Arrays  # whatever else a method keeps, by its key in the file: (k, ...) each

    def __len__(self) -> int:
        return self.bases.shape[1]

    def arrays(self, axes: Sequence[int]) -> Arrays:
        return {"bases": self.bases.transpose(axes)} | self.facts

    @classmethod
    def restore(cls, arrays: Arrays, axes: Sequence[int]) -> Self:
        facts = {key: array for key, array in arrays.items() if key != "bases"}
        return cls(arrays["bases"].transpose([axes.index(axis) for axis in range(4)]), facts)

    def take(self, people: np.ndarray) -> Self:
        facts = {key: fact[people] for key, fact in self.facts.items()}
        return type(self)(self.bases.take(people, axis=1), facts)

    @classmethod
    def joined(cls, blocks: Sequence[Self]) -> Self:
        facts = {key: np.concatenate([b.facts[key] for b in blocks]) for key in blocks[0].facts}
        return cls(np.concatenate([block.bases for block in blocks], axis=1), facts)


@dataclass(frozen=True)
class Roster:
    blocks: Sequence[Block]
    slots: np.ndarray  # (K,): each person's place among all the blocks' people, end to end
    _facts: Arrays = field(default_factory=dict, init=False)

    @classmethod
    def empty(cls) -> Self:
        return cls([], np.empty(0, int))

    def __len__(self) -> int:
        return len(self.slots)

    @cached_property
    def starts(self) -> np.ndarray:
        return np.cumsum([0, *(block.bases.shape[1] for block in self.blocks)])

    @cached_property
    def batch_size(self) -> int:
        """How many probes may be scored against everybody at once."""
        largest = max(block.bases[..., 0].size for block in self.blocks)
        everybody = len(self.blocks[0].bases) * len(self)
        return min(FLOATS_AT_ONCE // max(largest, everybody) + 1, 64)

    def fact(self, key: str, people: np.ndarray | None = None, *part: int) -> np.ndarray:
        """(P, ...): a fact whose shape is the same in every block, of these people or everybody."""
        if people is not None and len(self) > max(BLOCK_PEOPLE, len(people)):
            return np.array(
                [block.facts[key][place, *part] for block, place in self._places(people)]
            )
        if key not in self._facts:
            self._facts[key] = np.concatenate([b.facts[key] for b in self.blocks])[self.slots]
        return self._facts[key][slice(None) if people is None else people, *part]

    def residuals(self, points: np.ndarray, people: np.ndarray | None = None) -> np.ndarray:
        """(T, n, P) squared residuals of (T, n, d) points against these people, or everybody."""
        if people is None or len(people) == len(self):
            return self.gather([residuals(block.bases, points) for block in self.blocks])
        each = [block.bases[:, place] for block, place in self._places(people)]
        counts = np.array([bases.shape[1] for bases in each])
        squared = np.empty((*points.shape[:2], len(people)), np.float32)
        for count in set(counts.tolist()):
            which = np.flatnonzero(counts == count)
            squared[:, :, which] = residuals(np.stack([each[k] for k in which], axis=1), points)
        return squared

    def arrays(self, axes: tuple[int, ...]) -> Arrays:
        roster = self.tidied()  # People who were removed must not reach the file.
        arrays = {"slots": roster.slots, "axes": np.array(axes)}
        for number, block in enumerate(roster.blocks):
            arrays |= {f"block{number}.{key}": part for key, part in block.arrays(axes).items()}
        return arrays

    @classmethod
    def restore(cls, arrays: Arrays) -> Self:
        stored: dict[int, Arrays] = {}
        for name, array in arrays.items():
            if name.startswith("block"):
                number, key = name.removeprefix("block").split(".")
                stored.setdefault(int(number), {})[key] = array
        axes = arrays["axes"].tolist()
        blocks = [Block.restore(parts, axes) for _, parts in sorted(stored.items())]
        return cls(blocks, arrays["slots"])

    def gather(self, parts: list[np.ndarray]) -> np.ndarray:
        """Results by block, with people on the last axis, as one array in the roster's order."""
        if len(parts) == 1 and np.array_equal(self.slots, np.arange(len(self.blocks[0]))):
            return parts[0]
        return np.concatenate(parts, axis=-1).take(self.slots, axis=-1)

    def located(self, people: np.ndarray) -> Iterator[tuple[Block, np.ndarray, np.ndarray]]:
        """Each block that holds some of `people`, which of them, and their places in it."""
        owners, places = self._owners(people)
        for owner in np.unique(owners):
            which = np.flatnonzero(owners == owner)
            yield self.blocks[owner], which, places[which]

    def edited(self, keep: np.ndarray, added: Self) -> Self:
        slots = np.concatenate([self.slots[keep], added.slots + self.starts[-1]])
        return type(self)([*self.blocks, *added.blocks], slots).tidied(waste=0.25)

    def tidied(self, waste: float = 0) -> Self:
        """Drop removed people from blocks that hold over `waste` of them, and join small blocks.

        A block joins only one that is no larger, so a person is copied a few times at most.
        """
        alive = np.zeros(self.starts[-1], bool)
        alive[self.slots] = True
        living = np.add.reduceat(alive, self.starts[:-1], dtype=np.int32).tolist()
        old_slots = np.arange(len(alive))
        piles: dict[int, list[tuple[Block, np.ndarray]]] = {}
        bounds = pairwise(self.starts.tolist())
        for block, (start, end), present in zip(self.blocks, bounds, living, strict=True):
            if not present:
                continue
            held = old_slots[start:end]
            if present < (1 - waste) * len(held):
                block, held = block.take(np.flatnonzero(alive[start:end])), held[alive[start:end]]
            pile = piles.setdefault(block.bases.shape[2], [])
            while pile and len(pile[-1][1]) <= min(len(held), BLOCK_PEOPLE - len(held)):
                earlier, earlier_held = pile.pop()
                block, held = Block.joined([earlier, block]), np.concatenate([earlier_held, held])
            pile.append((block, held))
        kept = [entry for pile in piles.values() for entry in pile]
        order = np.concatenate([old_slots[:0], *(held for _, held in kept)])
        new_slots = np.empty_like(old_slots)
        new_slots[order] = old_slots[: len(order)]
        return type(self)([block for block, _ in kept], new_slots[self.slots])

    def _owners(self, people: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        slots = self.slots[people]
        owners = np.searchsorted(self.starts, slots, side="right") - 1
        return owners, slots - self.starts[owners]

    def _places(self, people: np.ndarray) -> list[tuple[Block, int]]:
        owners, places = (each.tolist() for each in self._owners(people))
        return [(self.blocks[owner], place) for owner, place in zip(owners, places, strict=True)]
