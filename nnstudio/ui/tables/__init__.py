"""The data and the predictions, row by row."""
