"""The galleries and probes that the decision is fitted on, all from the tuning people."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace

import cv2
import numpy as np

from patchface.ensemble.decision import Findings
from patchface.ensemble.evidence import EVIDENCE
from patchface.evaluation import PROTOCOLS, Evaluator, Protocol
from patchface.evaluation.catalogue import BANDS
from patchface.evaluation.datasets import load_ar, load_orl
from patchface.evaluation.edits import Pasted
from patchface.evaluation.protocols import Condition
from patchface.evaluation.wild import load_cfp
from patchface.models.training import train

LEAST_PAIRS = 400
FEW = 13  # people


@dataclass(frozen=True)
class Scene:
    """One probe set against galleries of one size. Each probe is also a stranger to the others."""

    name: str
    input: str
    space: str
    found: Findings
    own: np.ndarray  # (n, P): each probe's person, if enrolled
    missed: int  # known probes in which no face was found

    @property
    def as_strangers(self) -> np.ndarray:
        """(n,). Among few people, a known probe's cohort is too unlike a stranger's."""
        unknown = ~self.own.any(axis=1)
        return unknown | (self.own.shape[1] > FEW) | ~unknown.any()

    @property
    def worth(self) -> float:
        """The largest galleries show the most, and they have the fewest scenes."""
        return 3 if self.own.shape[1] > FEW and not self.name.startswith("lookalike") else 1


@dataclass(frozen=True)
class Tinted:
    """A grey studio photo in colour, so that not every studio is known by its greyness."""

    blur: float = 0

    def __call__(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        image = cv2.GaussianBlur(image, (0, 0), self.blur) if self.blur else image
        return np.uint8(np.pad(image, 30, constant_values=60)[..., None] * [1, 0.86, 0.78])


def protocols(embedded: bool) -> Iterator[Protocol]:
    def like(name: str, label: str = "", **changes: object) -> Protocol:
        return replace(PROTOCOLS[name], name=label or name, **changes)

    cameras = PROTOCOLS["lfw-camera"].conditions if embedded else {}
    covers = {name: Condition(cover=band) for name, band in BANDS.items() if embedded}
    lfw = {"clean": Condition()} | cameras | covers
    pasted = {"load": load_ar, "input": "photo", "gallery_cover": Pasted(), "enrol": ".*-0[1-4]"}
    pasted["conditions"] = {"all": Condition(".*-(1[4-9]|2.)", Pasted())}
    tinted = {
        "input": "photo",
        "gallery_cover": Tinted(),
        "conditions": {"all": Condition(cover=Tinted())},
    }
    yield like("orl-5", "orl-tinted", **tinted)
    yield like("orl-5", "orl-tinted-single", enrol=1, **tinted)
    yield like("lfw-women", "lfw-women-single", enrol=1, probes_each=None)
    yield like("lfw-5", "lfw", enrol=4, conditions=lfw, draws=1)
    yield like("lfw-5", "lfw-single", enrol=1, max_probes=250)
    yield like("lfw-women", probes_each=None)
    yield like("orl-5", "orl-photos", input="photo")
    yield like("ar-13", "ar-photos", **pasted)
    yield like(
        "ar-13", "ar-visits", enrol=".*-0[1-7]", conditions={"all": Condition(".*-(1[4-9]|2.)")}
    )
    yield like("ar-single", max_probes=400)
    yield like("yaleb-blocks", max_probes=250).only(["clean", "60", "120"])
    yield like("orl-5")
    yield like("lfwa-5")
    if embedded:
        yield from (like(name, unknown_share=0) for name in ("cfp-1", "cfp-5"))
        yield from (
            like("cfp-1", f"cfp-{n}th", enrol=f"frontal-0{n}", unknown_share=0) for n in (4, 5)
        )
        yield like("mfr2", unknown_share=0, draws=1)

    for people, enrol, draws in ((1, 3, 16), (2, 5, 12), (3, 1, 8), (5, 4, 8), (10, 3, 3)):
        few = {"people": people, "enrol": enrol, "draws": draws, "max_probes": 100}
        conditions = {name: lfw[name] for name in ("clean", "night") if name in lfw}
        yield like("lfw-5", f"lfw x{people}", conditions=conditions, **few)
        yield like("lfw-women", f"lfw-women x{people}", **few)
        yield like("orl-5", f"orl-photos x{people}", load=load_orl, input="photo", **few)
        yield like("orl-5", f"orl-tinted x{people}", **few | tinted)
        yield like("ar-13", f"ar-photos x{people}", **few | pasted)
        yield from (like(name, f"{name} x{people}", **few) for name in ("orl-5", "ar-13", "lfwa-5"))
        yield like("yaleb-30", f"yaleb x{people}", **few)
    yield like("lfw-5", "lfw-draft", trained_on=3, max_probes=250)
    yield like("orl-5", "orl-draft", trained_on=3, people=30, draws=3)
    yield like("ar-13", "ar-draft", trained_on=3, enrol=5, max_probes=300)

    lone = {"draws": 12, "max_probes": 100}
    for name in ("blur-4", "blur-7", "sunglasses", "scarves", "masks"):
        yield like(f"lookalike-{name}", **lone)
    yield from (like(f"lookalike-{name}-crops", **lone) for name in ("sunglasses", "scarves"))
    yield like("lookalike-webcam", shots=(".*", ".*"), **lone)
    yield like("lookalike-scarves", "lookalike-studio", shots=(".*-0[1-4]", ".*-1[4-7]"), **lone)
    yield like(
        "lookalike-blur-7",
        "lookalike-orl-blur",
        load=load_orl,
        state=Tinted(5),
        gallery_cover=Tinted(),
        **lone,
    )
    crowd = lone | {"people": 45, "enrol": 2}
    yield like("lookalike-sunglasses", "lookalike-sunglasses x46", **crowd)
    yield like(
        "lookalike-scarves", "lookalike-studio x46", shots=(".*-0[1-4]", ".*-1[4-7]"), **crowd
    )
    yield like("lookalike-sunglasses", "lookalike-sunglasses x3", people=2, **lone)
    yield like("lookalike-blur-4", "lookalike-blur-4 x3", people=2, **lone)
    if embedded:
        yield like("lookalike-blur-4", "lookalike-eyes", state=BANDS["eyes"], **lone)
        yield like("lookalike-blur-4", "lookalike-night", state=cameras["night"].cover, **lone)
        profiles = {"load": load_cfp, "enrol": "frontal-0[1-4]", "shots": ("profile.*",) * 2}
        yield like("lookalike-masks", "lookalike-profiles", **profiles, **lone)


def all_scenes(evaluator: Evaluator) -> list[Scene]:
    chosen = protocols(embedded=evaluator.vision.embedder is not None)
    scenes = [scene for protocol in chosen for scene in scenes_of(evaluator, protocol)]
    return [scene for scene in scenes if scene.own.any() and (~scene.own).sum() > LEAST_PAIRS]


def scenes_of(evaluator: Evaluator, protocol: Protocol) -> Iterator[Scene]:
    data, reader = evaluator.load(protocol)
    data, gathered = data.for_validation(), defaultdict(list)
    if len(data.people) < (protocol.people or 0):
        return
    for trial in protocol.trials(data, seed=0):
        gallery = list(reader.gallery(protocol, trial.gallery).items())
        if not gallery:
            continue
        first = protocol.trained_on or len(gallery)
        model = train(dict(gallery[:first]), input=protocol.input, vision=evaluator.vision)
        model = model.updated(dict(gallery[first:]))
        scorer = model.engine.scorer
        if fusion := scorer.decision.fusion:  # So that every probe is embedded.
            decision = replace(scorer.decision, fusion=replace(fusion, decisive=np.inf))
            scorer = replace(scorer, decision=decision)
        elif evaluator.vision.embedder:
            continue
        space = next(name for name, kind in EVIDENCE.items() if kind == scorer.evidence)
        for name, probes in trial.probes.items():
            # A set with no strangers of its own lends the people who were not drawn.
            rest = [i for who, own in data.people.items() if who not in trial.gallery for i in own]
            strangers = probes.strangers or protocol.pick(rest, protocol.conditions[name])
            read = reader.probes(protocol, probes.known + strangers)
            missed = sum(face is None and item.person in model.subjects for item, face in read)
            read = [(item, face) for item, face in read if face is not None]
            for start in range(0, len(read), 64):
                items, faces = zip(*read[start : start + 64], strict=True)
                own = np.equal.outer([item.person for item in items], model.subjects)
                part = scorer.compare(faces).found, own, missed * (start == 0)
                gathered[name, space, own.shape[1]].append(part)
    for (name, space, _), parts in gathered.items():
        found, own, missed = zip(*parts, strict=True)
        joined, own = _joined(found), np.concatenate(own)
        yield Scene(f"{protocol.name} {name}", protocol.input, space, joined, own, sum(missed))


def _joined(parts: tuple[Findings, ...]) -> Findings:
    columns = ([getattr(part, field.name) for part in parts] for field in fields(Findings))
    return Findings(*(None if each[0] is None else np.concatenate(each) for each in columns))
