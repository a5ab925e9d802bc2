"""Giving a document data, training it, and looking back over that."""
