"""Training in the window: the run, its worker process, and the panel that shows it."""
