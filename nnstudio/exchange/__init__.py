"""Networks to and from other tools: ONNX models and runnable scripts."""
