"""Code that is joined to `engine/plain.py` to make the files that readers download."""
