"""GloVe, as in Pennington, Socher and Manning (2014). Read the modules in this order:

    hyperparameters  the window, x_max, alpha, the dimensions, the epochs and the learning rate
    tokenize         text → documents of words
    corpus           words → a vocabulary and token ids
    cooccurrence     token ids → the co-occurrence matrix X
    model            the vectors and biases, which predict ln X (the paper's equation 7)
    weighting        the weighting function f (equation 9)
    loss             the weighted least-squares loss J (equation 8), and its gradient
    adagrad          one AdaGrad step, and a pass of such steps over X
    optimizer        the state of training between passes
    fit              the training loop
    vectors          the embedding W + W̃: cosine similarity, neighbours and analogies

`distance_weighting` says what a context word adds to X, `sparse` holds rows of X, and `complexity` estimates
the size of X and the time of a fit. `mittens` trains near earlier vectors. `vector_arguments` checks what a
query is given, and `spelling` matches its words to the vocabulary.

These modules import only numpy and the standard library at module level. Where numba is installed, the
slow loops are replaced by their compiled twins in `kernels`.

The settings have short names: `reach` is the window size, `cap` is x_max, `width` is the number of
dimensions, a pass is an epoch, and `rate` is the learning rate. A `table` is a co-occurrence matrix, and
its filled cells are its non-zero entries.
"""
