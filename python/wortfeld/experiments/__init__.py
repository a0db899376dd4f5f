"""The two papers' experiments, on the user's own corpora."""
