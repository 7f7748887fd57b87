"""Results as HTML, figures and CSV tables. Nothing here imports FastAPI."""
