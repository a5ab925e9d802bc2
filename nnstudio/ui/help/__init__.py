"""The manual and the first-start guide."""
