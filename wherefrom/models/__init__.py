"""Finding and loading a model, and calling an LLM."""

import os

# ONNX Runtime reports to its maker unless it finds this when it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
