"""Pictures of what the network has learnt from its data."""
