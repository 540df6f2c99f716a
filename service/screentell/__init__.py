"""Tell what is on a screen, and what was done on it."""

import os

# ONNX Runtime reads this once, at import, and reports home unless it is set.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
