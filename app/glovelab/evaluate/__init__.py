"""Scores for a set of vectors: analogies, word similarity and named entities, with confidence intervals."""
