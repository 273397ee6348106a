"""python -m benchmarks.calibrate --data DIR --weights DIR [PART...]

Each part rests on those before it, so fit the later ones again after a change to an earlier one.
"""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from benchmarks.__main__ import CACHE
from benchmarks.calibrate.decision import SPACES, fit_fusion, fit_patches
from benchmarks.calibrate.lre import fit_lre_tail
from benchmarks.calibrate.margins import with_margins
from benchmarks.calibrate.quality import fit_quality
from benchmarks.calibrate.ranges import fit_sface_ranges, fit_yunet_ranges
from benchmarks.calibrate.scenes import all_scenes
from benchmarks.calibrate.states import fit_states
from patchface.ensemble.decision import decision_name
from patchface.evaluation import PROTOCOLS, Evaluator
from patchface.samples import Sample
from patchface.stored import FITTED, as_json
from patchface.vision.calibration import SPOILS, calibrate
from patchface.vision.decode import decode_image, encode_png
from patchface.vision.weights import SFACE, YUNET

Part = StrEnum("Part", ["ranges", "states", "sface", "decision", "lre", "quality"])
PHOTOS_EACH = 3


def main(
    data: Annotated[Path, typer.Option(exists=True)],
    weights: Annotated[Path, typer.Option(exists=True)],
    parts: Annotated[list[Part] | None, typer.Argument()] = None,
) -> None:
    plain, full = Evaluator(data), Evaluator(data, weights=weights, cache=CACHE)
    for part in parts or Part:
        for name, fitted in _fitted(part, plain, full, weights):
            (FITTED / f"{name}.json").write_text(as_json(fitted))
            print(f"Wrote {name}.json", flush=True)


def _fitted(
    part: str, plain: Evaluator, full: Evaluator, weights: Path
) -> Iterator[tuple[str, object]]:
    match part:
        case "ranges":
            photos = _photos(full, "lfw-5") + _photos(full, "cfp-1") + _photos(full, "mfr2")
            yield "ranges-yunet", fit_yunet_ranges(YUNET.read(weights), photos)
            faces = [full.vision.read_probe(encode_png(photo), "photo")[:1] for photo in photos]
            samples = [face.sample for found in faces for face in found]
            yield "ranges-sface", fit_sface_ranges(SFACE.read(weights), samples)
        case "states":
            frontal = (
                _faces(full, "lfw-5") + _faces(full, "cfp-1", "frontal") + _faces(plain, "lfw-5")
            )
            frontal += [own[::2] for own in _faces(full, "orl-household-2")]
            yield part, fit_states(_flat(frontal), _flat(_faces(full, "cfp-1", "profile")))
        case "sface":
            people = [
                own[:PHOTOS_EACH]
                for own in _faces(full, "lfw-5") + _faces(full, "cfp-1", "frontal")
            ]
            yield part, calibrate(full.vision.embedder.embed, people, 0, len(SPOILS))
        case "decision":
            without, beside = all_scenes(plain), all_scenes(full)
            for input in ("photo", "crop"):
                alone = {
                    space: fit_patches([s for s in without if (s.input, s.space) == (input, space)])
                    for space in SPACES
                }
                fused = fit_fusion([scene for scene in beside if scene.input == input], alone)
                for space in SPACES:
                    for made in (alone[space], fused[space]):
                        name = decision_name(input, space, embedded=made.fusion is not None)
                        yield name, with_margins(made, input, space)
        case "lre":
            yield part, fit_lre_tail(plain)
        case "quality":
            yield part, fit_quality(full)


def _faces(evaluator: Evaluator, protocol: str, named: str = "") -> list[list[Sample]]:
    """By person, the aligned faces of the tuning people whose files have `named` in their name."""
    data, reader = evaluator.load(PROTOCOLS[protocol])
    data = data.for_validation()
    people = [
        reader.probes(PROTOCOLS[protocol], [item for item in items if named in item.name])
        for items in (data.people | data.strangers).values()
    ]
    return [own for read in people if (own := [face for _, face in read if face is not None])]


def _photos(evaluator: Evaluator, protocol: str) -> list[np.ndarray]:
    """The first and the last photo of each tuning person."""
    people = evaluator.load(PROTOCOLS[protocol])[0].for_validation().people.values()
    return [decode_image(items[end].file()) for items in people for end in (0, -1)]


def _flat(people: list[list[Sample]]) -> list[Sample]:
    return [face for own in people for face in own]


if __name__ == "__main__":
    typer.run(main)
