"""A certificate as a theorem of Lean. `file` is the entry.

Nothing here needs trust. A reader reads the statement that is written, and Lean's kernel checks it.
Every term must be, letter for letter, the one that proofs/Checker/Written/ computes.
"""
