"""Latent Semantic Classes of any table of pairs."""
