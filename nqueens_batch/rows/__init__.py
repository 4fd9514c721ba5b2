"""Method `rows`, and the symmetry classes that are found with it."""
