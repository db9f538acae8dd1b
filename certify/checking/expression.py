"""From the expression that the kernel has read back to one that can be evaluated and shown."""

from certify.algebra.matrix import Matrix
from certify.kernel import expression as kernel
from certify.language import expression as language
from certify.language.activations import Activation, named


def recover(read: kernel.Expression, names: dict[int, str] | None = None) -> language.Expression:
    """The same steps with the same numbers. Activations are named by what they are."""
    activations = {id(s): _activation(s, i) for i, s in enumerate(read.activations)}
    steps = (_step(step, activations.get(id(step.activation))) for step in read.steps)
    return language.Expression(tuple(steps), names or {})


def _activation(sigma: kernel.Activation, number: int) -> Activation:
    own = Activation("", tuple(sigma.breakpoints), tuple(sigma.values), tuple(sigma.pieces))
    return named(own, f"s{number}")


def _step(step: kernel.Step, activation: Activation | None) -> language.Step:
    if step.op == "layer":
        own, neigh, total = (
            Matrix(m.numerators, tuple(m.denominators)) if m else None
            for m in (step.own, step.neigh, step.total)
        )
        return language.Layer(tuple(step.args), own, neigh, total, tuple(step.numbers), activation)
    if activation:
        return language.Activate(activation, step.args[0])
    if step.op == "linear":
        return language.Linear(tuple(zip(step.numbers, step.args, strict=True)))
    if step.op == "agg":
        return language.Aggregate(step.args[0], step.times)
    if step.op == "total":
        return language.Total(step.args[0])
    return language.One() if step.op == "one" else language.Feature()
