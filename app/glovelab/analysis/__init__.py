"""Questions about vectors and counts: geometry, projections, comparison, and the SVD and word2vec baselines."""
