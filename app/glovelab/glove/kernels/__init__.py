"""Compiled twins of the numpy code in `glove`."""
