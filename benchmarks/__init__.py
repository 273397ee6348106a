"""Speed and accuracy beside the peers. `python -m benchmarks --help` lists the commands."""

# First, because it turns ONNX Runtime's telemetry off before a peer imports that.
import patchface.vision  # noqa: F401
