"""The simplex method of the search for equivalents, against z3."""

import random

import z3
from flint import fmpq

from certify.generate.equivalence.atoms import Inequality, alone, combination
from certify.generate.equivalence.simplex import Simplex


def random_form(rng):
    return combination(
        (fmpq(rng.randint(-3, 3), rng.randint(1, 2)), alone(atom)) for atom in range(4)
    )


def in_z3(form):
    terms = (z3.RealVal(str(c)) * (z3.Real(f"x{atom}") if atom else 1) for atom, c in form.terms)
    return sum(terms, z3.RealVal(0))


def is_satisfiable(facts, *more):
    solver = z3.SimpleSolver()
    solver.add(*(in_z3(form) > 0 if strict else in_z3(form) >= 0 for form, strict in facts), *more)
    return solver.check() == z3.sat


def checked_outcomes(seed):
    """One tableau answers many questions."""
    rng, simplex, outcomes = random.Random(seed), Simplex(lambda work: None), set()
    pool = [Inequality(random_form(rng), rng.random() < 0.4) for _ in range(10)]
    pool += [Inequality(-fact.form) for fact in pool[:3]]
    for _ in range(25):
        facts, goal = rng.sample(pool, rng.randint(3, 7)), random_form(rng)
        multipliers = simplex.contradiction(facts)
        assert (multipliers is None) == is_satisfiable(facts)
        if multipliers:
            total = combination((c, fact.form) for fact, c in multipliers.items())
            assert min(multipliers.values()) > 0 and not total.varying
            assert total.offset < 0 or (total.offset == 0 and any(f.strict for f in multipliers))
            outcomes.add("contradiction")
        elif (least := simplex.infimum(goal, facts)) is None:
            assert is_satisfiable(facts, in_z3(goal) < -(10**9))
            outcomes.add("unbounded")
        else:
            assert not is_satisfiable(facts, in_z3(goal) < z3.RealVal(str(least)))
            assert is_satisfiable(facts, in_z3(goal) < z3.RealVal(str(least + fmpq(1, 10**9))))
            outcomes.add("bounded")
    return outcomes


def test_it_agrees_with_z3_on_every_kind_of_answer():
    outcomes = set().union(*map(checked_outcomes, range(5)))
    assert outcomes == {"contradiction", "unbounded", "bounded"}
