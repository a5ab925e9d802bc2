"""The model and its mathematics. Start with `model.py`, then `propagation.py`."""
