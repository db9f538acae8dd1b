"""A program on given graphs, with unknowns for its weights and for the one row of x.

Each entry of each tensor is a term. Equal terms have equal values for all weights, so equal results
on two graphs prove that no weights tell them apart. On regular graphs that is so for every network
that never counts. No aggregation is recognised by its name or shape: in a mean the degree cancels.
"""
