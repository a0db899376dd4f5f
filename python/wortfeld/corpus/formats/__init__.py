"""The formats of input, one file each. `registry.py` lists them."""
