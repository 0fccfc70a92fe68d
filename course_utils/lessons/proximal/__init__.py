"""Notebook 6: proximal methods."""
