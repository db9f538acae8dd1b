"""A step of Lenstra's method: a polyhedron holds an integer point, or is thin in some direction.

Cuts along single atoms may follow a thin strip for ever, or for as long as its constants are large.
"""

from flint import fmpq, fmpq_mat, fmpz_mat

from certify.generate.equivalence.atoms import Form, Inequality, alone, combination, constant
from certify.generate.equivalence.simplex import Simplex


def flat_cut(atoms: list[int], facts: list[Inequality], simplex: Simplex) -> Form | None:
    """An integer form x such that few splits into x ≤ 0 and x ≥ 1 exhaust the consistent facts.

    `simplex` holds a solution. If the atoms can be whole, it gets such a one and x is None.
    """
    near = 16 * sum(abs(simplex.value(alone(atom))[0]) + 1 for atom in atoms)
    if _cut_within(constant(near), atoms, facts, simplex) is None:  # A small point is nicer.
        return None
    # If there is an integer point, there is one this near.
    bits = sum(c.height_bits() + 1 for fact in facts for _, c in fact.form.terms)
    return _cut_within(constant(fmpq(4) ** bits), atoms, facts, simplex)


def _cut_within(
    far: Form, atoms: list[int], facts: list[Inequality], simplex: Simplex
) -> Form | None:
    boxed = [*facts, *(Inequality(far + alone(atom) * sign) for atom in atoms for sign in (1, -1))]

    def form_of(row: list[fmpq]) -> Form:
        return combination(zip(row, map(alone, atoms), strict=True))

    def lowest(form: Form) -> fmpq_mat:
        simplex.infimum(form, boxed)
        return fmpq_mat([[simplex.value(alone(atom))[0] for atom in atoms]])

    # Chords, each at its longest across the earlier ones, have the polyhedron's shape.
    chords, centre, size = list[list[fmpq]](), fmpq_mat(1, len(atoms)), len(atoms)
    across: list[list[fmpq]] = [[fmpq(0)] * size]
    for _ in atoms:
        normals, _ = fmpq_mat(across).numer_denom()[0].nullspace()
        normal = [fmpq(x) for x in normals.transpose().tolist()[0]]
        low, high = lowest(form_of(normal)), lowest(-form_of(normal))
        chord = (high - low).entries()
        has_width = sum(x * y for x, y in zip(chord, normal, strict=True)) != 0
        across.append(chord if has_width else normal)
        chords += [chord] * has_width
        centre += (low + high) / (2 * size)

    # Row i says how far atom i varies along each chord; its unit vector keeps the rows independent.
    scale = far.offset * size
    units = [[int(i == j) for j in range(size)] for i in range(size)]
    rows = [[(c[i] * scale).floor() for c in chords] + units[i] for i in range(size)]
    directions = [list(map(fmpq, row[-size:])) for row in fmpz_mat(rows).lll().tolist()]
    middles = (centre * fmpq_mat(directions).transpose()).entries()
    forms = list(zip(map(form_of, directions), middles, strict=True))

    rounded = [x - constant(fmpq((middle + fmpq(1, 2)).floor())) for x, middle in forms]
    if not simplex.contradiction([*facts, *(Inequality(x * s) for x in rounded for s in (1, -1))]):
        return None
    return next(
        x - constant(fmpq(middle.floor()))
        for x, middle in forms
        if middle.q != 1 or simplex.infimum(x, boxed) != middle
    )
