"""Every method by name. Engines are imported on first use, which keeps start-up quick."""

from collections.abc import Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from pydantic import ValidationError

from patchface.errors import InputError
from patchface.models.engine import Engine, Params
from patchface.samples import InputKind


@dataclass(frozen=True)
class Method:
    engine_path: str
    params_path: str
    takes_vectors: bool = False

    @property
    def engine(self) -> type[Engine]:
        return resolve_name(f"patchface.{self.engine_path}")

    @property
    def params(self) -> type[Params]:
        return resolve_name(f"patchface.{self.params_path}")


METHODS = {
    "ensemble": Method("ensemble.engine:EnsembleEngine", "ensemble.params:EnsembleParams"),
    "adaptive-lre": Method("lre.engine:AdaptiveLreEngine", "lre.params:AdaptiveLreParams"),
    "boosted-lre": Method("lre.engine:BoostedLreEngine", "lre.params:BoostedLreParams"),
    "lre": Method("lre.engine:LreEngine", "lre.params:LreParams"),
    "mct": Method("sparse.mct:MctEngine", "sparse.params:MctParams", takes_vectors=True),
    "src": Method("sparse.src:SrcEngine", "sparse.params:SrcParams", takes_vectors=True),
    "nn": Method("baselines.nn:NnEngine", "holistic.params:HolisticParams", takes_vectors=True),
    "nfl": Method("baselines.nfl:NflEngine", "holistic.params:HolisticParams", takes_vectors=True),
    "lrc": Method("baselines.lrc:LrcEngine", "holistic.params:HolisticParams", takes_vectors=True),
    "def": Method("baselines.blocks:DefEngine", "baselines.blocks:BlockParams"),
    "block-src": Method("baselines.blocks:BlockSrcEngine", "baselines.blocks:BlockSrcParams"),
}


def default_method(input: InputKind) -> str:
    return "mct" if input == "vector" else "ensemble"


def parse_params(method: str, params: Mapping[str, Any] | None, input: InputKind) -> Params:
    """Check a training request without running it."""
    if method not in METHODS:
        raise InputError(
            "unknown_method", f"There is no method {method!r}. Use one of: {', '.join(METHODS)}."
        )
    if input == "vector" and not METHODS[method].takes_vectors:
        usable = ", ".join(name for name, entry in METHODS.items() if entry.takes_vectors)
        raise InputError("wrong_method", f"{method} needs images. For vectors, use: {usable}.")
    settings = METHODS[method].params
    defaults = settings.photo_defaults if input == "photo" else {}
    try:
        return settings.model_validate({**defaults, **(params or {})})
    except ValidationError as error:
        faults = "; ".join(
            f"{'.'.join(map(str, fault['loc'])) or 'params'}: {fault['msg']}"
            for fault in error.errors()
        )
        known = ", ".join(settings.model_fields)
        raise InputError("invalid_params", f"{faults}. {method} takes: {known}.") from error
