"""What the commands that write a certificate say of it, before anybody has checked it."""

from typing import Any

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
