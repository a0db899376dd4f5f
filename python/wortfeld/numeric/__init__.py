"""Matrices, vectors, hierarchies, and the core's kernels on them."""
