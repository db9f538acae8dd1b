"""Refutation certificates: a graph on which an expression misses its target.

In reading order:

    refute        the command, and the certificate's body
    findings      which values and enclosures are errors, also if a model's threshold is open
    search        a family's small graphs first, then the pair of Section 7, then a smaller error
    candidates    the graphs to try at one N: all, random ones, or those beside the target's wall
    small_graphs  graphs of any shape, where the family has no counterexample
"""
