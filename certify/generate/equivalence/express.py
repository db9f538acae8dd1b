"""An eventually constant expression with the verdicts of a query, and a certificate of that."""

from typing import NamedTuple

from certify.generate.certificate import Certificate
from certify.generate.equivalence.atoms import Atoms
from certify.generate.equivalence.bounds import Bounds
from certify.generate.equivalence.derivation import Derivation, Split, Stuck, Writer
from certify.generate.equivalence.normal_form import NormalForm
from certify.generate.equivalence.windows import Windows
from certify.language.expression import Expression
from certify.language.to_json import statement

QUICK, THOROUGH = 500_000, 3_000_000
"""Budgets for a short query. Each ReLU of independent counts under no sum doubles the work."""


class Expressed(NamedTuple):
    equivalent: Expression
    certificate: Certificate


def express(query: Expression, budget: int = THOROUGH) -> Expressed:
    """Raises NoClaim, with the reason, if the rules do not reach one."""
    atoms = Atoms()
    derivation = Derivation(atoms, budget * min(1 + len(query.steps) // 40, 8))
    (form,) = atoms.value(query)
    kept = set(range(len(atoms.atoms)))
    if query.eventually_constant:
        equivalent, new, splits = query, form, list[Split]()
    else:
        bounds = Bounds(derivation)
        try:
            normal, equal = NormalForm(bounds).of(form)
            new, same_sign = Windows(bounds).verdict(normal)
        except RecursionError:
            raise Stuck("the query is nested too deeply") from None
        equivalent, splits = atoms.expression(new), equal + same_sign
    last = derivation.conclude(form, new, splits)
    body = {"equivalent": statement(equivalent)} | Writer(derivation, last, kept).body()
    return Expressed(equivalent, Certificate.about("equivalence", query, body, version=2))
