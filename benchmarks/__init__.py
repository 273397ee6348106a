"""Speed and accuracy beside the peers. `python -m benchmarks --help` lists the commands."""

import os

# ONNX Runtime, on which a peer runs, would report its use to its maker. It reads this on import.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
