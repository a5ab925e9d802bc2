"""Edits for working by hand: a gradient step, a batch of inputs, an exercise."""
