"""The Math panel: the current step, typeset."""
