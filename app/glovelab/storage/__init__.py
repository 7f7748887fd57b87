"""The server's data folder: uploads, their owners, and cached results."""
