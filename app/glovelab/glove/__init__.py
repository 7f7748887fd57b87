"""The GloVe method."""
