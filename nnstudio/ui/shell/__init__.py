"""What surrounds the panels: tabs, bars, presentation mode and the list of windows."""
