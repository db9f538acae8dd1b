"""Colour refinement, written plainly and apart from the product."""


def refined(features, edges, rounds=None):
    """Each node's colour after so many rounds of colour refinement, or after enough."""
    neighbours = [[] for _ in features]
    for v, w in edges:
        neighbours[v].append(w)
        neighbours[w].append(v)
    colours = [features.index(feature) for feature in features]
    for _ in range(len(features) if rounds is None else rounds):
        seen = [(colours[v], sorted(colours[w] for w in near)) for v, near in enumerate(neighbours)]
        if colours == (colours := [seen.index(view) for view in seen]):
            break
    return colours
