"""Exercises, worksheets, grading, and the programs that readers download."""
