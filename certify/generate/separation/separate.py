"""`certify.separate`: a certificate that no eventually constant expression defines a query."""

from certify.generate.certificate import Certificate
from certify.generate.separation.sweep import find_flip
from certify.inputs import Source, as_expression
from certify.support.errors import NoClaim
from certify.support.progress import Progress, silent


def separate(source: Source, *, progress: Progress = silent) -> Certificate:
    """Find a box and a wall that meet the criterion of docs/separation.md, or raise NoClaim."""
    expression = as_expression(source)
    if expression.eventually_constant:
        raise NoClaim(
            "no certificate found, and none exists: every activation is eventually constant, "
            "so the query is expressible, by the input itself"
        )
    wall, positive, negative = find_flip(expression, progress)
    body = {
        "wall": str(wall.polynomial),
        "low": [str(low) for low, _ in wall.box],
        "high": [str(high) for _, high in wall.box],
        "positive": str(positive),
        "negative": str(negative),
    }
    return Certificate.about("separation", expression, body)
