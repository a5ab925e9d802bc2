"""A connection as an editable matrix, and edits to many weights at once."""
