"""Notebook 3: subgradients and sparsity."""
