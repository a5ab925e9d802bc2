"""The controls of the backward pass."""
