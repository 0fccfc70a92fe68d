"""Notebook 7: stochastic gradients."""
