"""Tables, their encoding as network inputs and targets, and the built-in data sets."""
