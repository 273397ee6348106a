"""What patchface is compared with, each set up as a careful user would."""

import patchface.vision  # noqa: F401  It turns ONNX Runtime's telemetry off, so it comes first.
