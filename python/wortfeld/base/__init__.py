"""Errors, options, and where work runs."""
