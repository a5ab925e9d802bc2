"""Several inputs at once, flowing through a layer as matrices."""
