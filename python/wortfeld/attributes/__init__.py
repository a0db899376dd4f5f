"""Attribute classes of adjectives, and the nouns that bear them."""
