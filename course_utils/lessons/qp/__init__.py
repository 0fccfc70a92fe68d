"""Notebook 4: quadratic programming."""
