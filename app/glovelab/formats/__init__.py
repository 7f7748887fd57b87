"""File formats, one to a module, each with its reader beside its writer.

A new vector format goes in a module of its own, modelled on `word2vec_format`: a test that recognises a
file by its first bytes, a reader that yields a `vector_batches.Batch` at a time, and a writer. Add the test
and the reader to `_read_batches` in `vector_files`, through which every vector file is read. For
`train --also` to write it, add it to `EXTRA_FORMATS` and `train` in `training.trainer`, and its file name
to `OUTPUT_FILES` in `training.request`.

`text_file`, `spreadsheet`, `decimals`, `vector_batches` and `atomic` hold what the formats share.
"""
