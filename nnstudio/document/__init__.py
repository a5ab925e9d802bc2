"""A network with its layout, data and settings; the undo history; the JSON format."""
