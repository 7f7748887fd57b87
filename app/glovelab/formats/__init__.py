"""File formats, one to a module, each with its reader beside its writer.

To add a vector format:

1. Give it a module with a test that recognises a file by its first bytes, a reader that yields a
   `vector_batches.Batch` at a time, and a writer. The models are `word2vec_format` for a binary format, and
   `glove_text` for text, which it reads through `text_file.TextFile` because any encoding may arrive.
2. To read it, add the test and the reader to `_read_batches` in `vector_files`. Every command and upload
   reads through that. List it in docs/evaluation.md.
3. For `train --also`, add a line to `EXTRA_FORMATS` in `training.outputs`. Name it in that flag's help and
   in docs/training.md.
4. For a download in the browser, add a line to `FORMATS` in `widgets.explorer.export_widget`, and a row to
   docs/exports.md.
5. For `Vectors.save`, add a line to `WRITERS` in `vector_writers`, and a row to docs/python.md.

`archives`, `text_file`, `spreadsheet`, `decimals`, `vector_batches` and `atomic` hold what the formats share.
`delimited` splits a table of words and numbers into cells, and `columns` is how its readers find their
columns and name them in messages.

A table of texts is read by `text_column`. `csv_rows`, `json_records` and `workbook` give its rows,
`text_table` finds its header, and `text_groups` sorts its texts by another column.
"""
