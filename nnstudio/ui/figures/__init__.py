"""Pictures of the diagram and the plots, as files."""
