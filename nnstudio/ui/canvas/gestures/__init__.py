"""One object for each kind of drag. It previews, then commits one edit or is cancelled."""
