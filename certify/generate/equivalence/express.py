"""An eventually constant expression with the verdicts of a query, and a certificate of that."""

from typing import NamedTuple

from flint import fmpq

from certify.generate.certificate import Certificate
from certify.generate.equivalence.atoms import Atoms, Form
from certify.generate.equivalence.bounds import Bounds
from certify.generate.equivalence.derivation import Derivation, Split, Stuck, Writer
from certify.generate.equivalence.normal_form import NormalForm, Rewritten
from certify.generate.equivalence.windows import Window, Windows
from certify.language.expression import Expression
from certify.language.to_json import statement

_VERDICT = Window(fmpq(0), fmpq(1))
"""A value is positive exactly if its clamp to this window is."""


class Expressed(NamedTuple):
    equivalent: Expression
    certificate: Certificate


def express(query: Expression) -> Expressed:
    """Raises NoClaim, with the reason, if the rules do not reach one."""
    atoms = Atoms()
    derivation = Derivation(atoms)
    (form,) = atoms.value(query)
    kept = set(range(len(atoms.atoms)))
    if query.eventually_constant:
        equivalent, new, splits = query, form, list[Split]()
    else:
        try:
            new, splits = _saturating(form, derivation)
        except RecursionError:
            raise Stuck("the query is nested too deeply") from None
        equivalent = atoms.expression(new)
    last = derivation.conclude(form, new, splits)
    body = {"equivalent": statement(equivalent)} | Writer(derivation, last, kept).body()
    return Expressed(equivalent, Certificate.about("equivalence", query, body, version=2))


def _saturating(form: Form, derivation: Derivation) -> tuple[Form, list[Split]]:
    """A form without ReLU that is positive where this one is, and what shows that."""
    windows = Windows(Bounds(derivation))
    try:
        return _through_window(NormalForm(windows, straighten=False).of(form), windows)
    except Stuck:
        return _through_window(NormalForm(windows, straighten=True).of(form), windows)


def _through_window(normal: Rewritten, windows: Windows) -> tuple[Form, list[Split]]:
    if not windows.atoms.growing(normal.form):
        return normal
    alike = windows.alike(normal.form, _VERDICT)
    return alike.form, [*normal.equal, *alike.splits(windows.derivation)]
