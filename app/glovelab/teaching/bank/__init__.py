"""The exercises themselves: one module for each part of the essay."""
