"""What surrounds the panels: files, bars and the dialogs that start a document."""
