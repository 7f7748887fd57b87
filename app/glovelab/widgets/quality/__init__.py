"""The widgets of Part 9, which evaluate vectors and show their limits."""
