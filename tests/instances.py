"""Instances of a symbolic certificate, against plain evaluation. It uses nothing of the product."""

import re
from collections import Counter
from fractions import Fraction
from math import prod

from tests import plain

LARGE = 10**60


def _value(rng):
    """Often 0 or ±1, so that leading coefficients cancel."""
    return Fraction(rng.choice([0, 1, -1, rng.randint(-9, 9)]), rng.choice([1, 1, 7]))


def _instance(activation, rng):
    if "pieces" in activation:
        return activation
    if "unknown" not in activation:
        return {"breakpoints": [], "values": [], "pieces": [[0, _value(rng)]]}
    low, middle, high = [_value(rng)], [_value(rng) for _ in range(3)], [_value(rng)]
    return {"breakpoints": [-9, 9], "values": [_value(rng), 5], "pieces": [low, middle, high]}


def _slope(activation):
    low, high = ([*activation["pieces"][end], 0, 0][1] for end in (0, -1))
    return Fraction(low) if Fraction(low) == Fraction(high) else 0


def _by_power(entry, symbols, theta):
    """The coefficient of each power of N."""
    found = Counter()
    for key, text in entry.items():
        factor = prod(symbols[symbol] for symbol in key.split("*"))
        for term in re.findall(r"-?\s?[^\s+-]+", text):
            power = re.search(r"N(?:\^(\d+))?", term)
            degree = int(power[1] or 1) if power else 0
            found[degree] += factor * plain.polynomial_at(term, theta, 1)
    return found


def _symbols_and_values(expression, theta, n):
    steps, activations = expression["steps"], expression["activations"]
    features = [[0, 1, 0, 1, 0]] + [[0] * 5] * 9
    values = [units[0] for units in plain.steps_on_family(expression, theta, n, features=features)]
    symbols = {"1": 1} | {f"w{k}": _slope(sigma) for k, sigma in enumerate(activations)}
    for i, step in enumerate(steps):
        if step["op"] == "act":
            slope = _slope(activations[step["activation"]])
            for name, x, y in zip(plain.CLASSES, values[step["arg"]], values[i], strict=True):
                symbols[f"c{i}({name})"] = y - slope * x
    return symbols, values


def falsehoods(certificate, theta, rng):
    """What is wrong with one random instance, at θ and two large N."""
    general, vectors = certificate["expression"], certificate["vectors"]
    expression = general | {"activations": [_instance(a, rng) for a in general["activations"]]}
    n = plain.period(theta) * LARGE
    symbols, values = _symbols_and_values(expression, theta, n)
    if symbols != _symbols_and_values(expression, theta, 2 * n)[0]:
        yield "a symbol is no constant"
    for i, (vector, due) in enumerate(zip(vectors, values, strict=True)):
        powers = [_by_power(vector[name], symbols, theta) for name in plain.CLASSES]
        if [sum(c * n**k for k, c in entry.items()) for entry in powers] != due:
            yield f"the vector of step {i} is wrong"
        for name, others in zip(plain.CLASSES, ("u", "u2", "u2", "u1", "u1"), strict=True):
            if others in "".join(vector[name].values()):
                yield f"step {i} is not local on {name}"
    listed = {0} | {_by_power(p, symbols, theta)[0] for p in certificate["polynomials"]}
    for step in general["steps"]:
        sigma = general["activations"][step["activation"]] if step["op"] == "act" else {}
        for entry in vectors[step["arg"]].values() if sigma.keys() & {"pieces", "unknown"} else ():
            if any(k and c not in listed for k, c in _by_power(entry, symbols, theta).items()):
                yield "a coefficient of an argument is not listed"
