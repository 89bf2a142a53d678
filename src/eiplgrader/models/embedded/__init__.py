"""The embedded model: a Hugging Face checkpoint, quantised once and run by ONNX Runtime."""

import os

# ONNX Runtime reports its use to Microsoft unless this is set before it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
