"""The fields of whatever is selected."""
