"""The embedded model: a Hugging Face checkpoint, quantised once and run by ONNX Runtime."""
