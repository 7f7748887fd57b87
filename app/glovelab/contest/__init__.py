"""The contest of GloVe, SVD, skip-gram and CBOW on one text, and the paper's hyperparameter sweeps."""
