"""Shortcuts to the vectors that `induction/rules.py` gives. `--plain` never imports them."""
