"""Equivalence certificates. `verify.py` is the entry."""
