"""A course folder as values that are read once: its settings, assignments and notebooks."""
