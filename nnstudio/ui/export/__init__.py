"""File › Export: ONNX, code, figures and the animation."""
