"""One front end, served on a corpus or written as a file to mail."""
