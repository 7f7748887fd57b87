"""Exercises, worksheets, marking, and the code that readers take home."""
