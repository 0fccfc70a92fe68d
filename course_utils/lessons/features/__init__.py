"""Notebook 8: learning features."""
