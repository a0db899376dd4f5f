"""Tables: finding one in a file, reading it, and writing it."""
