"""Families of graphs G_N(θ), as values.

`family` has the type and its parameters, `paper` the family of Section 4 with all that is true of
it alone, `hub` the families with trees in place of the graph inside O, and `stated` their JSON.
"""
