"""Notebook 5: SciPy's solvers."""
