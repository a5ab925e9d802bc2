"""Showing and editing a document's table."""
