"""A certificate that two given expressions accept the same nodes of every graph.

Every value is a multiple of an integer, plus a constant. So an activation matters only at integers,
and there it is a line plus ReLUs and steps at integer kinks. Units that differ by scale, sign or a
fraction in the bias thus share their atoms, and each atom is whole again.
"""

from contextlib import suppress

from flint import fmpq

from certify.generate.certificate import Certificate
from certify.generate.equivalence.atoms import Atoms, Form, Inequality, alone, constant, direction
from certify.generate.equivalence.cases import CaseSearch, Open
from certify.generate.equivalence.derivation import (
    CiteLemma,
    Derivation,
    IntegerGap,
    Split,
    Stuck,
    same_verdicts,
)
from certify.generate.equivalence.normal_form import Rewriting
from certify.generate.equivalence.writer import Writer
from certify.language.activations import Piecewise, built_in
from certify.language.expression import Expression
from certify.language.to_json import statement


def agree(expression: Expression, target: Expression) -> Certificate:
    """Raises NoClaim, with the reason, if the rules do not show it."""
    atoms = Atoms()
    derivation = Derivation(atoms)
    (left,), (right,) = atoms.value(expression), atoms.value(target)
    kept, splits = set(range(len(atoms.atoms))), list[Split]()
    try:
        if left != right:
            search = CaseSearch(derivation)
            first, second = map(_AtIntegers(search).of, (left, right))
            lemmas = map(search.prove, same_verdicts(first.form, second.form))
            splits = [*first.equal, *second.equal, *map(CiteLemma, lemmas)]
        writer = Writer(derivation, derivation.conclude(left, right, splits), kept)
        body = {"target": statement(target)} | writer.body()
    except RecursionError:
        raise Stuck("the cases are nested too deeply") from None
    return Certificate.about("agreement", expression, body, version=3)


class _AtIntegers(Rewriting):
    def __init__(self, search: CaseSearch) -> None:
        super().__init__(search.derivation)
        self.search = search

    def _activation(self, sigma: Piecewise, argument: Form) -> tuple[Form, list[Split]]:
        if any(piece.degree() > 1 for piece in sigma.pieces):
            raise Stuck(f"{sigma.name} has a curved piece")
        if not argument.varying:
            return constant(sigma(argument.offset)), []
        x, scale = direction(argument)

        def slope(k: fmpq) -> fmpq:
            """From x = k to x = k + 1."""
            return sigma(scale * (k + 1) + argument.offset) - sigma(scale * k + argument.offset)

        near = (fmpq(((point - argument.offset) / scale).floor()) for point in sigma.breakpoints)
        kinks = sorted({k + shift for k in near for shift in (-1, 0, 1)})
        start = kinks[0] - 1 if kinks else fmpq(0)
        lasting = slope(start)
        form = constant(sigma(scale * start + argument.offset)) + (x - constant(start)) * lasting
        splits: list[Split] = []
        for k in kinks:
            splits.append(IntegerGap(x - constant(k)))
            if bend := slope(k) - lasting:
                lasts = slope(k + 1) == slope(k)
                term, more = self._relu(x - constant(k)) if lasts else self._step(x - constant(k))
                form, splits = form + term * bend, splits + more
                lasting = slope(k) if lasts else lasting
        return form, splits

    def _step(self, x: Form) -> tuple[Form, list[Split]]:
        if len(x.terms) == 1 and self.search.is_bit(x.atoms[0]):
            return x, list(map(CiteLemma, self.search.lemmas_on(x.atoms[0])[:2]))
        number = self.atoms.applied(built_in("bool"), x)
        return alone(number), self.derivation.pieces(number)

    def _relu(self, x: Form) -> tuple[Form, list[Split]]:
        for side, result in (x, x), (-x, Form()):
            with suppress(Open):
                return result, [CiteLemma(self.search.prove((Inequality(side),)))]
        number = self.atoms.applied(built_in("relu"), x)
        return alone(number), self.derivation.pieces(number)
