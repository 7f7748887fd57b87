"""GloVe against SVD, skip-gram and CBOW on one text, and the paper's sweeps."""
