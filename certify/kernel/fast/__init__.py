"""Shortcuts to the vectors that `induction/rules.py` gives. `--plain` never imports them.

In reading order:

    tops       the lemma on the highest power of N, a function for each case, and a top's signs
    shortcuts  which steps go that way, and how a whole vector is formed if it is needed
    tables     how a top is stored, and plain arithmetic on that
"""
