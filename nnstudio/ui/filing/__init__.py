"""A window's file: starting, opening and saving a document, and its recovery copy."""
