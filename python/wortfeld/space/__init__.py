"""The contexts of words, and the vectors and senses that come from them."""
