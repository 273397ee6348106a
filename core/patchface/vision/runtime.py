"""OpenVINO, which runs every network. Import it from here, so that it sends no telemetry."""

import importlib
import sys
from collections import deque
from types import ModuleType
from typing import Any

import numpy as np

SETTINGS = {
    "INFERENCE_NUM_THREADS": 1,  # Callers run one image a thread.
    "NUM_STREAMS": 1,
    "ENABLE_CPU_PINNING": False,
    "INFERENCE_PRECISION_HINT": "f32",  # Else the answers depend on whether the CPU has bfloat16.
    # Kernels that are kept for the image sizes seen so far: enough for about twenty.
    "CPU_RUNTIME_CACHE_CAPACITY": 1000,
}


def _import_without_telemetry() -> ModuleType:
    """Its model converter reports every import to its maker, and is optional."""
    converter, modules = "openvino.tools.ovc", vars(sys)["modules"]
    modules.setdefault(converter, None)
    try:
        return importlib.import_module("openvino")
    finally:
        if modules[converter] is None:
            del modules[converter]


openvino = _import_without_telemetry()
ops = openvino.opset13
_core = openvino.Core()


class Session:
    """A compiled network serves one thread at a time, so each busy thread gets its own."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._idle: deque[Any] = deque()

    def run(self, values: np.ndarray) -> tuple[np.ndarray, ...]:
        try:
            request = self._idle.pop()
        except IndexError:
            request = _core.compile_model(self._model, "CPU", SETTINGS).create_infer_request()
        outputs = request.infer(values, share_inputs=True).to_tuple()
        self._idle.append(request)
        return outputs
