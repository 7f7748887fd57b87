"""From text to a folder of vectors: the recipe, the memory plan, checkpoints and resuming."""
