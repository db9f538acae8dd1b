"""Families of graphs G_N(θ), as values.

`family` has the type and its parameters, `paper` the family of Section 4 with all that is true of
it alone, and `stated` the JSON of the others.
"""
