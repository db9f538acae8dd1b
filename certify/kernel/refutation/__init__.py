"""Refutations, exact or by balls. `verify.py` is the entry."""
