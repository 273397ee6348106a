"""The benchmark protocols by name. docs/evaluation.md describes each."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from patchface.errors import InputError
from patchface.evaluation import datasets, wild
from patchface.evaluation.datasets import DataSet
from patchface.evaluation.edits import Band, Blur, Camera, NoiseBlocks, Pasted
from patchface.evaluation.lookalikes import Lookalikes, beside_lfw
from patchface.evaluation.protocols import Box, Condition, Protocol
from patchface.evaluation.visits import Visit


def _shots(*spans: int | tuple[int, int]) -> str:
    """A pattern for the files that end in these numbers."""
    bounds = [(span, span) if isinstance(span, int) else span for span in spans]
    numbers = (f"{shot:02}" for first, last in bounds for shot in range(first, last + 1))
    return f".*-({'|'.join(numbers)})"


def _visits(*lengths: int) -> dict[str, Condition]:
    night = Camera(40, shake=3, night=True)
    return {f"{frames}-frame": Condition(cover=Visit(night, frames)) for frames in lengths}


def _open_set(load: Callable[[Path], DataSet], strangers: int) -> Callable[[Path], DataSet]:
    return lambda data: load(data).with_strangers(strangers)


AR_EYES: Box = (0.1, 0.28, 0.8, 0.2)
AR_MOUTH: Box = (0.25, 0.65, 0.5, 0.2)
BANDS = {"mouth": Band(128, 190), "eyes": Band(98, 128)}
BLOCK_SIDES = (20, 40, 60, 80, 100, 120)

_CLEAN = {"clean": Condition()}
_BLOCKS = _CLEAN | {str(side): Condition(cover=NoiseBlocks(side)) for side in BLOCK_SIDES}
_COVERED = _CLEAN | {name: Condition(cover=band) for name, band in BANDS.items()}
_DISGUISES = {
    "expressions": Condition(_shots((2, 4), (15, 17))),
    "sunglasses": Condition(_shots((8, 10), (21, 23)), disguise=(AR_EYES, AR_MOUTH)),
    "scarves": Condition(_shots((11, 13), (24, 26)), disguise=(AR_MOUTH, AR_EYES)),
}
_lfw = partial(Protocol, load=datasets.load_lfw, enrol=5, input="photo")
_CAMERAS = {
    "small": Condition(cover=Camera(24)),
    "motion": Condition(cover=Camera(40, shake=5)),
    "night": Condition(cover=Camera(40, shake=3, night=True)),
}
_POSES = {"frontal": Condition(f"(?=frontal){_shots((6, 10))}"), "profile": Condition("profile.*")}
_SUNGLASSES, _SCARVES = (_shots((8, 10)), _shots((21, 23))), (_shots((11, 13)), _shots((24, 26)))

_LOOKALIKES = [
    *(
        Lookalikes(f"lookalike-blur-{size}", datasets.load_lfw, state=Blur(size), max_probes=300)
        for size in (4, 6, 7)
    ),
    *(
        Lookalikes(f"lookalike-{name}", beside_lfw(datasets.load_ar), state=Pasted(), shots=shots)
        for name, shots in (("sunglasses", _SUNGLASSES), ("scarves", _SCARVES))
    ),
    Lookalikes("lookalike-masks", beside_lfw(wild.load_mfr2), shots=("mask.*",) * 2),
    Lookalikes("lookalike-webcam", beside_lfw(wild.load_nuaa), shots=("session3.*",) * 2),
    *(
        Lookalikes(
            f"lookalike-{name}-crops",
            datasets.load_ar,
            _shots(1, (5, 7), 14),
            input="crop",
            shots=shots,
        )
        for name, shots in (("sunglasses", _SUNGLASSES), ("scarves", _SCARVES))
    ),
]
# AR has only 100 people, of whom some must be left as strangers.
_CROWDED = [
    replace(each, name=f"{each.name}-crowd", people=150 if each.input == "photo" else 60, draws=1)
    for each in _LOOKALIKES
]

PROTOCOLS = {
    protocol.name: protocol
    for protocol in [
        Protocol("yaleb-30", datasets.load_yaleb, 30, probes_each=30),
        Protocol("yaleb-blocks", datasets.load_yaleb, 30, _BLOCKS, probes_each=30),
        Protocol("yaleb-20", datasets.load_yaleb, 20),
        Protocol("ar-disguise", datasets.load_ar, _shots(1, (5, 7), 14, (18, 20)), _DISGUISES),
        Protocol("ar-13", datasets.load_ar, 13),
        Protocol(
            "ar-visits", datasets.load_ar, _shots((1, 7)), {"all": Condition(_shots((14, 20)))}
        ),
        Protocol("ar-single", datasets.load_ar, _shots(1)),
        Protocol(
            "ar-open",
            _open_set(datasets.load_ar, 30),
            _shots((1, 7)),
            {"all": Condition(_shots((14, 26)))},
        ),
        *(Protocol(f"lfwa-{count}", datasets.load_lfwa, count) for count in (2, 3, 4, 5)),
        Protocol("lfwa-5-2", datasets.load_lfwa, 5, probes_each=2),
        Protocol("usps", datasets.load_usps),
        Protocol("orl-5", datasets.load_orl, 5),
        Protocol("orl-open", _open_set(datasets.load_orl, 10), 5),
        _lfw("lfw-5"),
        _lfw("lfw-covered", conditions=_COVERED),
        *(
            _lfw(f"lfw-gallery-{people}", conditions=_COVERED, people=people, draws=draws)
            for people, draws in [(1, 6), (3, 4), (10, 2)]
        ),
        *(
            _lfw(
                f"lfw-enrol-{name}", conditions=_CLEAN | {name: _COVERED[name]}, gallery_cover=band
            )
            for name, band in BANDS.items()
        ),
        _lfw("lfw-grown", trained_on=3),
        _lfw("lfw-verify", claims=True),
        _lfw("lfw-two-names", enrol=6, people=4, draws=6, two_names=True),
        *(_lfw(f"lfw-household-{people}", people=people, draws=6) for people in (2, 5)),
        _lfw("lfw-camera", enrol=4, conditions=_CAMERAS, probes_each=3, people=100),
        _lfw("lfw-camera-5", enrol=4, conditions=_CAMERAS, probes_each=3, people=5, draws=6),
        _lfw("lfw-visits", enrol=4, conditions=_visits(1, 6), probes_each=3, people=100),
        _lfw("lfw-visits-5", enrol=4, conditions=_visits(1, 6), probes_each=3, people=5, draws=2),
        _lfw(
            "lfw-visits-long",
            enrol=4,
            conditions=_visits(100),
            probes_each=1,
            people=100,
            max_probes=300,
        ),
        _lfw("lfw-women", load=wild.load_lfw_women, enrol=3, probes_each=4),
        _lfw("lfw-men", load=wild.load_lfw_men, enrol=3, probes_each=4, people=32),
        *(
            Protocol(
                f"orl-household-{people}",
                _open_set(datasets.load_orl, 10),
                5,
                input="photo",
                people=people,
                draws=6,
            )
            for people in (2, 5)
        ),
        *(
            Protocol(
                f"cfp-{count}",
                wild.load_cfp,
                f"(?=frontal){_shots((1, count))}",
                _POSES,
                input="photo",
                unknown_share=1 / 3,
            )
            for count in (1, 5)
        ),
        Protocol("mfr2", wild.load_mfr2, "bare.*", input="photo", unknown_share=1 / 2, draws=4),
        *_LOOKALIKES,
        *_CROWDED,
    ]
}
GROUPS: dict[str, list[Protocol]] = {"lookalike-conditions": [*_LOOKALIKES, *_CROWDED]}


def find_protocol(name: str) -> Protocol:
    if name not in PROTOCOLS:
        raise InputError(
            "unknown_protocol",
            f"There is no protocol {name!r}. Use one of: {', '.join(PROTOCOLS)}.",
        )
    return PROTOCOLS[name]


def find_protocols(names: Iterable[str]) -> list[Protocol]:
    """A name may stand for a group."""
    return [each for name in names for each in GROUPS.get(name) or [find_protocol(name)]]
