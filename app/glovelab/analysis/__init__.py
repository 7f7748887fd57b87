"""Questions about vectors and counts: geometry, projections, comparison, SVD and word2vec."""
