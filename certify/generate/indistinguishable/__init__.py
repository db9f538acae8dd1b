"""Pairs of graphs that no message passing tells apart.

`patterns` builds a pair for a pattern, and `ceiling` finds one in a labelled data set. `pair`
writes either as a certificate.
"""
