"""The functions of the Python API that take paths or texts. `glovelab/__init__.py` lists all public names.

runs       `train`, `count` and `compare`
readers    `read_vectors`, `read_questions` and `read_pairs`
documents  a text that is given as strings, or as lists of tokens
"""
