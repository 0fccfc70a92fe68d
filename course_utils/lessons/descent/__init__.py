"""Notebook 1: gradient descent."""
