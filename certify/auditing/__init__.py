"""The audit: the paper's statements one by one, findings on it, and negative controls.

`audit` runs the `claims` that are listed in `statements` and `findings`. A check is a
proof by z3 (`solver`), a proof by sympy (`generic`), or a test (`instances`).
"""
