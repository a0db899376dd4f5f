"""Tables: the ones that users bring, and the ones that Wortfeld returns."""
