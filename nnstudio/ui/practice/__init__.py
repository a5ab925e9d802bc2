"""Exercises: the bar above the canvas, answering, and worksheets."""
