"""A certificate that two given expressions accept the same nodes of every graph.

Every atom here is whole and never negative, and every activation is a ReLU or a step.

Every value is a multiple of an integer, plus a constant. So an activation matters only at integers,
and there it is a line plus ReLUs and steps at integer kinks. Units that differ by scale, sign or a
fraction in the bias thus share their atoms, and each atom is whole again.
"""

from contextlib import suppress

from flint import fmpq

from certify.generate.certificate import Certificate
from certify.generate.equivalence.atoms import (
    SUMS,
    Applied,
    Atoms,
    Form,
    Inequality,
    Over,
    Summed,
    alone,
    combination,
    constant,
    direction,
)
from certify.generate.equivalence.cases import CaseSearch, Open, Point
from certify.generate.equivalence.derivation import (
    CiteLemma,
    Claim,
    Derivation,
    FeatureRange,
    IntegerGap,
    Split,
    Stuck,
    Writer,
    same_verdicts,
)
from certify.generate.equivalence.normal_form import Rewriting
from certify.generate.equivalence.simplex import Simplex
from certify.language.activations import Piecewise, built_in
from certify.language.expression import Expression
from certify.language.to_json import statement

WORK = 1_500_000


class _Counting(CaseSearch):
    """It knows that atoms are whole, and guesses lemmas about their sums."""

    def __init__(self, derivation: Derivation) -> None:
        super().__init__(derivation)
        self._lemmas: dict[int, list[int]] = {0: [derivation.prove((Inequality(alone(0)),), [])]}
        self._points: dict[tuple[Over, tuple[int, ...]], list[Point]] = {}
        """For the summands of some sums, values that they seem able to take together."""

    def known(self, claim: Claim, atoms: list[int], whole: bool) -> list[Split]:
        gaps = [_rounding(each.negated()) for each in claim if each.form.varying]
        return [*gaps, *(CiteLemma(lemma) for atom in atoms for lemma in self.lemmas_on(atom))]

    def is_bit(self, number: int) -> bool:
        atom = self.atoms[number]
        if isinstance(atom, Applied):
            return atom.activation.eventually_constant
        return not isinstance(atom, Summed)

    def lemmas_on(self, number: int) -> list[int]:
        """First that the atom is ≥ 0; then, of a bit, that it is ≤ 1; then what else defines it."""
        if number not in self._lemmas:
            atom, y, one = self.atoms[number], alone(number), constant(1)
            if isinstance(atom, Summed):
                bounds = self.lemmas_on(atom.atom)[: 1 + self.is_bit(atom.atom)]
                return [self.derivation.summed(atom.over, lemma) for lemma in bounds]
            claims, splits = [[y], [one - y]], list[Split]([FeatureRange(number)])
            if isinstance(atom, Applied):
                x = atom.argument
                splits = [IntegerGap(x), *self.derivation.pieces(number)]
                step, relu = [*claims, [-x, y - one], [x - one, -y]], [[y], [y - x], [-y, x - y]]
                claims = step if self.is_bit(number) else relu
            self._lemmas[number] = [
                self.derivation.prove(tuple(map(Inequality, c)), splits) for c in claims
            ]
        return self._lemmas[number]

    def learn(self, point: Point, facts: list[Inequality]) -> Split | None:
        if len(facts) > 8 * len(point) + 8:  # Guessing need not end.
            raise Open(point, facts)
        lemmas = (self._against_sums(over, point, facts) for over in SUMS)
        return next((CiteLemma(lemma) for lemma in lemmas if lemma is not None), None)

    def _against_sums(self, over: Over, point: Point, facts: list[Inequality]) -> int | None:
        """A lemma which shows that no nodes add up to the point's sums."""
        summed = self.atoms.among(Summed, point).items()
        sums = {atom.atom: point[number] for number, atom in summed if atom.over == over}
        if sums.keys() <= {0}:
            return None
        for window in self._windows(over, sums, facts):
            if (lemma := self._separating(over, sums, window)) is not None:
                return lemma
        return None

    def _windows(self, over: Over, sums: Point, facts: list[Inequality]) -> list[Form | None]:
        """No g ≥ 0 is greater than its sum, which helps where some summand is unbounded.

        Those g come first whose sum the facts bound by a constant, since that bound will last.
        """
        if all(map(self.is_bit, sums)):
            return [None]
        bounded, others = [alone(0)] if sums.get(0) == 0 else [], list(map(alone, sums))
        for form, _ in facts:
            g = self.atoms.summand(over, -form)
            if g.varying and all(atom in sums for atom, _ in g.terms):
                if len(g.terms) == len(form.varying) and form.offset > 0:
                    bounded.append(g)
                others.insert(0, Form(g.varying))
        others.sort(key=lambda g: g.at(sums))
        return list(dict.fromkeys([*bounded, None, *others]))

    def _separating(self, over: Over, sums: Point, window: Form | None) -> int | None:
        """Guess an h ≥ 0 whose sum is negative. Each failure to prove it rules out that guess."""
        summands = tuple(sorted(sums))
        points = self._points.setdefault((over, summands), [])
        excuse = self.derivation.excuses(over)
        full: Claim = ()
        if window is not None:
            if any(window.at(point) < 0 for point in [sums, *points]):
                return None
            full = (Inequality(window - constant(fmpq(window.at(sums).floor() + 1))),)
        for _ in range(3 * len(summands)):
            h = self._guess(sums, [p for p in points if all(f.at(p) < 0 for f, _ in full)])
            if h is None:
                break
            h *= 2 if Inequality(h) in excuse else 1  # A sum would take it for the excuse.
            try:
                lemma = self.prove((*excuse, *full, Inequality(h)), summands)
                if window is None:
                    return self.derivation.summed(over, lemma)
                floor = self.prove((*excuse, Inequality(window)), summands)
                return self.derivation.windowed(over, lemma, floor)
            except Open as failure:
                if failure.point in points:
                    break
                points.append(failure.point)
        return None

    def _guess(self, sums: Point, points: list[Point]) -> Form | None:
        """Negative at the sums, and at no point. One that is 0 at every point says the most."""
        # The unknown coefficient of atom k is variable k + 1, as 0 stands for the constant.
        target, *rows = (
            Form(tuple((k + 1, p[k]) for k in sorted(sums) if p[k])) for p in [sums, *points]
        )
        demands = [-target - constant(1), *rows]
        # Without a bound on the coefficients, guesses can creep towards a face for ever.
        applied = self.atoms.among(Applied, sums).values()
        most = constant(4 * max((abs(c) for _, x in applied for _, c in x.varying), default=1))
        small = [most + alone(k + 1) * sign for k in sums if k for sign in (1, -1)]
        bits = max(x.height_bits() for x in sums.values())  # They can double with each guess.
        self.derivation.spend(10 * len(rows) * len(sums) * (1 + bits // 16))
        for more in [-row for row in rows], small:
            simplex = Simplex(self.derivation.spend)
            if not simplex.contradiction(map(Inequality, demands + more)):
                return combination((simplex.value(alone(k + 1))[0], alone(k)) for k in sums)
        return None


def _rounding(fact: Inequality) -> Split:
    """Its first case contradicts the fact, and its second is the fact with an integer bound."""
    x, scale = direction(fact.form)
    bound = -fact.form.offset / abs(scale)
    below = bound.floor() if fact.strict else bound.ceil() - 1
    return IntegerGap(x * (1 if scale > 0 else -1) - constant(fmpq(below)))


def agree(expression: Expression, target: Expression, quick: bool = False) -> Certificate:
    """Raises NoClaim, with the reason, if the rules do not show it."""
    atoms = Atoms(counting=True)
    derivation = Derivation(atoms, WORK // 15 if quick else WORK)
    (left,), (right,) = atoms.value(expression), atoms.value(target)
    kept, splits = set(range(len(atoms.atoms))), list[Split]()
    try:
        if left != right:
            search = _Counting(derivation)
            first, second = map(_AtIntegers(search).of, (left, right))
            lemmas = map(search.prove, same_verdicts(first.form, second.form))
            splits = [*first.equal, *second.equal, *map(CiteLemma, lemmas)]
        writer = Writer(derivation, derivation.conclude(left, right, splits), kept)
        body = {"target": statement(target)} | writer.body()
    except RecursionError:
        raise Stuck("the cases are nested too deeply") from None
    return Certificate.about("agreement", expression, body, version=3)


class _AtIntegers(Rewriting):
    def __init__(self, search: _Counting) -> None:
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
        return self.derivation.applied(built_in("bool"), x)

    def _relu(self, x: Form) -> tuple[Form, list[Split]]:
        for side, result in (x, x), (-x, Form()):
            with suppress(Open):
                return result, [CiteLemma(self.search.prove((Inequality(side),)))]
        return self.derivation.applied(built_in("relu"), x)
