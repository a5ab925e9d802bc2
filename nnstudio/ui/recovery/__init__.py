"""Copies of unsaved work, and offering them back after a crash."""
