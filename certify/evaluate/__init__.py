"""An expression's values. Each evaluator is an algebra for the one walk of `language/walk.py`.

`quotient` works on classes of nodes, and `on_graph` on any graph, with `limbs` for a large one.
Those are exact; `balls` also takes smooth activations and real constants. `values` is `eval`.
"""
