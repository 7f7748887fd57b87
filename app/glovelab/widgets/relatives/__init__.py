"""The widgets of Part 8 and of Part 9's contest, which compare GloVe with SVD, skip-gram and CBOW."""
