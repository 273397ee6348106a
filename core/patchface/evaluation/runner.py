"""Runs a protocol over several seeds, on one of our methods or on any other recogniser."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from patchface.errors import InputError
from patchface.evaluation.cache import EmbeddingCache, caching
from patchface.evaluation.catalogue import find_protocol
from patchface.evaluation.datasets import DataSet
from patchface.evaluation.metrics import CURVE_FPIRS, Answer, cmc, figures, named_at
from patchface.evaluation.plain import PLAIN, PlainEmbedding
from patchface.evaluation.protocols import Condition, Protocol
from patchface.evaluation.reader import Reader
from patchface.evaluation.recogniser import MethodRecogniser, Recogniser
from patchface.evaluation.results import Result, SetResult, summarise
from patchface.models.engine import Progress
from patchface.vision import ImageLimits, open_vision
from patchface.vision.decode import DEFAULT_LIMITS

Run = tuple[list[Answer], list[Answer]]  # on the known faces, and on the strangers


class Evaluator:
    """Evaluates on the sets in one folder. Its runs share decoded faces and embeddings.

    `weights` is the folder of the ONNX files, or None to do without. `embedding` is an ONNX file
    to use in SFace's place. `cache` is a folder that keeps embeddings for later runs.
    """

    def __init__(
        self,
        data: Path,
        *,
        weights: Path | None = None,
        embedding: Path | None = None,
        cache: Path | None = None,
        limits: ImageLimits = DEFAULT_LIMITS,
    ) -> None:
        self.data = Path(data)
        self.vision = caching(open_vision(weights, embedding, limits), EmbeddingCache(cache))
        self._reader = Reader(self.vision)
        self._loaded: dict[object, DataSet] = {}

    def evaluate(
        self,
        protocol: Protocol | str,
        method: str | None = None,
        params: Mapping[str, Any] | None = None,
        *,
        seeds: int = 5,
        validation: bool = False,
        progress: Progress = lambda fraction: None,
    ) -> Result:
        """Each seed draws the split, and is the method's seed too unless `params` holds one."""
        protocol = find_protocol(protocol) if isinstance(protocol, str) else protocol
        reader = self.load(protocol)[1]
        reader.skipped.clear()
        recogniser: Recogniser = (
            PlainEmbedding(reader)
            if method == PLAIN
            else MethodRecogniser(method, params or {}, reader)
        )
        return self.measure(
            protocol, recogniser, seeds=seeds, validation=validation, progress=progress
        )

    def measure(
        self,
        protocol: Protocol,
        recogniser: Recogniser,
        *,
        seeds: int,
        validation: bool = False,
        progress: Progress = lambda fraction: None,
    ) -> Result:
        data = self.load(protocol)[0]
        data = data.for_validation() if validation else data
        if len(data.people) < (protocol.people or 1):
            raise InputError(
                "too_few_people",
                f"{protocol.name} has {len(data.people)} people to enrol, and needs "
                f"{protocol.people or 'some: one subfolder or label for each'}.",
            )
        if seeds < 1:
            raise InputError("invalid_params", f"seeds must be at least 1, not {seeds}.")
        runs: dict[str, list[Run]] = {name: [] for name in protocol.conditions}
        for seed in range(seeds):
            for trial in protocol.trials(data, seed):
                if not all(probes.known for probes in trial.probes.values()):
                    raise _no_probes(protocol)
                recogniser.enrol(protocol, trial)
                for name, probes in trial.probes.items():
                    known = recogniser.answer(protocol, probes.known)
                    if not known:
                        raise _no_probes(protocol)
                    runs[name].append((known, recogniser.answer(protocol, probes.strangers)))
                    progress(sum(map(len, runs.values())) / (seeds * protocol.draws * len(runs)))
        described = recogniser.describe()
        described["skipped"] = {**data.skipped, **described.get("skipped", {})}
        # A set with a fixed split was tuned on its gallery, so all its probes are held out.
        tuning = data.tuning if data.probes is None else frozenset()
        return Result(
            protocol=protocol.name,
            validation=validation,
            seeds=list(range(seeds)),
            people=len(trial.gallery),
            enrolled=sum(map(len, trial.gallery.values())),
            sets={
                name: _set_result(runs[name], condition, None if validation else tuning)
                for name, condition in protocol.conditions.items()
            },
            patches=_patch_map(known),
            **described,
        )

    def load(self, protocol: Protocol) -> tuple[DataSet, Reader]:
        if protocol.load not in self._loaded:
            self._loaded[protocol.load] = protocol.load(self.data)
        return self._loaded[protocol.load], self._reader


def _no_probes(protocol: Protocol) -> InputError:
    return InputError(
        "no_probes",
        f"{protocol.name} leaves no readable image of an enrolled person to identify. "
        "Enrol fewer of each, or add images.",
    )


def _set_result(
    runs: Sequence[Run], condition: Condition, tuning: frozenset[str] | None
) -> SetResult:
    def held_out(answers: Iterable[Answer]) -> list[Answer]:
        return [answer for answer in answers if tuning is not None and answer.person not in tuning]

    disguise = condition.disguise
    return SetResult(
        probes=len(runs[0][0]),
        strangers=len(runs[0][1]),
        full=summarise([figures(known, strangers, disguise) for known, strangers in runs]),
        held_out=summarise([figures(held_out(k), held_out(s), disguise) for k, s in runs]),
        cmc=np.mean([cmc(known) for known, _ in runs], axis=0).tolist(),
        fnir_by_fpir=[
            (fpir, 100 - float(np.mean([named_at(*run, fpir) for run in runs])))
            for fpir in CURVE_FPIRS
            # Fewer strangers than this cannot show so low a rate.
            if fpir * len(runs[0][1]) >= 100
        ],
    )


def _patch_map(answers: Iterable[Answer]) -> list[list[float]]:
    patches = next((answer.patches for answer in answers if answer.patches), None)
    return np.column_stack([patches.boxes, patches.alpha]).round(5).tolist() if patches else []
