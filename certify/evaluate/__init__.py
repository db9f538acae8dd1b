"""An expression's values. Each evaluator is an algebra for the one walk of `language/walk.py`.

`quotient` works on classes of nodes, `instances` on many graphs of a family at once, and
`on_graph` on any graph, with `in_limbs` for a large one. All those are exact; `balls` also takes
smooth activations and real constants. `values` is `certify.eval`.
"""
