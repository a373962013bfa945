"""Trains small models with the same source text in TensorFlow and in `piton.nd`."""
