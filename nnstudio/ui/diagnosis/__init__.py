"""The hint over the canvas, and the Layers tab."""
