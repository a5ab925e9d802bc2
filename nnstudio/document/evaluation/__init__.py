"""What a network gives for its data, for other tables, and over the plane."""
