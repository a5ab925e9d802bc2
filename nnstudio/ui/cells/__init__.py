"""What the tables of weights, batches, data and predictions have in common."""
