"""A trace told as steps and formulas."""
