"""Analysis of vectors and counts: geometry, projections, comparison, and SVD and word2vec baselines."""
