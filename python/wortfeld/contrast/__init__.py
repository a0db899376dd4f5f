"""How groups of documents differ."""
