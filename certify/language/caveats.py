"""What an expression's steps do not say of the model that it was translated from."""

from certify.language.expression import Expression


def caveats(expression: Expression) -> tuple[str, ...]:
    """Its notes, and the graphs and thresholds for which it may not stand for the model."""
    lines = list(expression.notes)
    if expression.needs_an_edge:
        lines.append("the expression stands for the model only on graphs with an edge")
    if expression.thresholds.least < expression.thresholds.greatest:
        lines.append("the expression accepts above 0, but the model's threshold may be another")
    return tuple(lines)


def as_comments(expression: Expression) -> str:
    """For the head of an expression file. A line break in a layer's name cannot end a comment."""
    return "".join(f"# {' '.join(caveat.split())}\n" for caveat in caveats(expression))
