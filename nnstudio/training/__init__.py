"""Optimizers, the trainer, and the process that runs it behind the window."""
