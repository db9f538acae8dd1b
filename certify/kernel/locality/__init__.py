"""Locality certificates. `verify.py` is the entry."""
