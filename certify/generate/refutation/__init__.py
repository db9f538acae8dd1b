"""Refutation certificates: a graph on which an expression misses its target.

In reading order:

    refute        the command, and the certificate's body
    findings      which values and enclosures are errors, also if a model's threshold is open
    search        a family's small graphs first, then the pair of Section 7, then a smaller error
    small_graphs  graphs of any shape, where the family has no counterexample
    trees         trees of any size, whose numbers of children z3 chooses
"""
