"""From files to an indexed corpus, and from either to counts."""
