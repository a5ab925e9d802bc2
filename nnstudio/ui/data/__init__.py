"""Choosing the data to train on."""
