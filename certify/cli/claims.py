"""What the commands that write a certificate say of it, before anybody has checked it."""

from typing import Any

from flint import fmpq

from certify.algebra.numbers import abridged
from certify.families.hub import family_from_json


def judged_class(data: dict[str, Any]) -> str:
    return str(data["family"]["judged"]) if "family" in data else "O"


def family_lines(data: dict[str, Any]) -> list[str]:
    if "family" not in data:
        return []
    family = family_from_json(data["family"])
    tree = ["each node of O has 2Nα children in T1"]
    for child, branch in enumerate(family.branches or (), 2):
        tree.append(f"each of T{branch.parent} has {branch.copies} in T{child}")
    lines = [f"family: the paper's tracks and no edges inside O; {'; '.join(tree)}"]
    for index, row in enumerate(family.features, 1):
        where = [name for name, value in zip(family.classes, row, strict=True) if value]
        lines.append(f"  P{index} is 1 on {', '.join(where) or 'no class'}")
    return lines


def separation_record(data: dict[str, Any]) -> dict[str, Any]:
    keys = ("wall", "low", "high", "positive", "negative", "family")
    return {key: data[key] for key in keys if key in data}


def separation_lines(data: dict[str, Any]) -> list[str]:
    sides = zip(data["low"], ("u1", "u2", "α"), data["high"], strict=True)
    return [
        *family_lines(data),
        f"wall: g = {_short(data['wall'])}",
        f"box: {_short(', '.join(map(' ≤ '.join, sides)))}",
        f"on {judged_class(data)}, for large N:",
        f"  where g > 0 it accepts, with the value {_short(data['positive'])}",
        f"  where g < 0 it rejects, with the value {_short(data['negative'])}",
    ]


def _short(text: str) -> str:
    return text if len(text) < 500 else f"{text[:200]} ... (the rest is in the certificate)"


def refutation_lines(data: dict[str, Any], target: str) -> list[str]:
    """`target` is what to call the target."""
    graph, pair, remarks = data["graph"], data["pair"], data["remarks"]
    judged, is_listed = judged_class(data), "edges" in graph
    if is_listed:
        lines = _listed(graph, target)
    else:
        lines = [*family_lines(data), f"graph, misclassified on {judged}:", _witness(graph, target)]
    if rival := remarks.get("rival"):
        lines.append("rival, such that no threshold is right on both:")
        lines += _listed(rival, target) if is_listed else [_witness(rival, target)]
    elif remarks.get("least"):
        lines.append(f"  every smaller graph of the family is classified correctly on {judged}")
    elif "exhausted" in remarks:
        tried = remarks["exhausted"]
        lines.append(f"  it may not be the least: all graphs were tried up to N = {tried}")
    if is_listed or "precision" in data:  # Balls cannot show that two values are equal.
        return lines
    if not pair:
        return [*lines, "pair: none found"]
    lines.append(f"pair, with one value on {judged} while {target} flips:")
    return [*lines, *(_witness(witness, target) for witness in pair.values())]


def _listed(graph: dict[str, Any], target: str) -> list[str]:
    edges = ", ".join(f"{a}-{b}" for a, b in graph["edges"]) or "none"
    return [
        f"graph, with nodes: {graph['nodes']}; edges: {edges}",
        *(f"  P{index}: {row}" for index, row in enumerate(graph["features"], 1)),
        f"  at node {graph['node']} {_values(graph, target)}",
    ]


def _witness(witness: dict[str, Any], target: str) -> str:
    theta = ", ".join(map(abridged, witness["theta"]))
    return f"  at N = {abridged(witness['n'])}, θ = ({theta}) {_values(witness, target)}"


def _values(witness: dict[str, Any], target: str) -> str:
    if "value" in witness:
        value = abridged(witness["value"])
    else:
        from certify.algebra.results import decimal_interval

        value = f"in {decimal_interval(fmpq(witness['low']), fmpq(witness['high']))}"
    return f"it is {value} and {target} is {abridged(witness['target'])}"
