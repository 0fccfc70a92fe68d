"""Notebook 2: a smooth one-class SVM."""
