"""What there is to say of one word, from all the methods together."""
