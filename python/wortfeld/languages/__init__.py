"""What is known about a language: its lexicon, spelling and tagger."""
