"""Seeded chains of operators, read from files, where no comparison with the model protects them."""

import random

import pytest

import certify
from tests import zoo
from tests.pt2.exports import assert_same_values, degree, saved
from tests.zoo import F, agg, assert_agrees, nn, torch

pytestmark = pytest.mark.torch

OPERATIONS = [
    lambda m, a, b, e: torch.add(a, b, alpha=3) - torch.rsub(a, 1, alpha=2),
    lambda m, a, b, e: (m.w @ a.T).T / m.v,
    lambda m, a, b, e: torch.addmm(m.v, a, m.w * 2, beta=2, alpha=-1),
    lambda m, a, b, e: (a @ m.v)[:, None] * m.v.sigmoid() + b * m.v.relu(),
    lambda m, a, b, e: a.clamp(1, -1) + a.clamp(min=m.v) + torch.clamp(a, b, b + 1),
    lambda m, a, b, e: torch.stack([a, b], 2).min(2)[0] + torch.max(a, -b),
    lambda m, a, b, e: ((a > 0.125) | ~(b <= 0.125)).double() + (a > 0.375).sum(1, keepdim=True),
    lambda m, a, b, e: a.masked_fill(a < -0.125, 2.0) + F.prelu(b, m.v),
    lambda m, a, b, e: a[:, [2, 0, 1]] + torch.cat(b.split([1, 2], -1)[::-1], 1),
    lambda m, a, b, e: torch.stack(a.unbind(1)[::-1], 1) + b.narrow(1, -2, 1).repeat(1, 3),
    lambda m, a, b, e: a.view(-1, 3, 1).expand(-1, 3, 2).reshape(-1, 6)[:, 1:4],
    lambda m, a, b, e: a.sum(0).relu().expand_as(b) / 8 + b.sum() / 16,
    lambda m, a, b, e: a.clone().copy_(b[:, :1]).mul_(m.v) + torch.full_like(a, 2),
    lambda m, a, b, e: a[torch.arange(a.size(0))] - b[: b.size(0)],
    lambda m, a, b, e: b.index_add(0, e[1], (a[e[0]] @ m.w).abs()),
    lambda m, a, b, e: b.T.index_add(1, e[0], a.T[:, e[1]]).T,
    lambda m, a, b, e: b.index_add(0, e[1], a.sum(0).expand(e.size(1), 3) / 32),
    lambda m, a, b, e: b.scatter_reduce(0, e[1, :, None].expand(-1, 3), a[e[0]], "sum"),
]
EDGES = [
    lambda e, loops: e.flip(0),
    lambda e, loops: torch.cat([loops, e], 1),
    lambda e, loops: torch.cat([e, loops, e[[1, 0]]], 1),
    lambda e, loops: zoo.utils.remove_self_loops(torch.cat([loops, e], 1))[0],
]


@pytest.mark.parametrize("seed", range(12))
def test_a_random_program_agrees_with_eager_execution(seed, tmp_path):
    rng = random.Random(seed)
    # Together the seeds use every operation.
    chain = [*OPERATIONS[seed::12], *rng.sample(OPERATIONS, 3), rng.choice(OPERATIONS[-4:])]
    rng.shuffle(chain)
    steps = [(f, rng.randrange(k), rng.choice(EDGES)) for k, f in enumerate(chain, 2)]

    def forward(m, x, e):
        values, loops = list(m.encode(x).chunk(2, 1)), torch.arange(x.size(0)).repeat(2, 1)
        for operation, earlier, edges in steps:
            values.append(operation(m, values[-1], values[earlier], edges(e, loops)))
        return m.out(sum(values))

    def make():
        weights = {"w": nn.Parameter(torch.randn(3, 3)), "v": nn.Parameter(torch.randn(3))}
        return zoo.Net(forward, encode=nn.Linear(1, 6), out=nn.Linear(3, 1), **weights).double()

    model = zoo.build(make, seed)
    assert_agrees(model, certify.load(zoo.save(model, tmp_path / "m.pt2")))


ON_INTEGERS = [
    lambda a, b, c, e: F.hardtanh(a, -abs(c), abs(c) + 20),
    lambda a, b, c, e: a.masked_fill(a > c, c),
    lambda a, b, c, e: F.threshold(a, c, -c),
    lambda a, b, c, e: torch.where((a >= c) | (a == 7), a, 3) - b,
    lambda a, b, c, e: ((a > c) & ~(b <= c)).long() + (a != b).int(),
    lambda a, b, c, e: (a < c).masked_fill(a > 30, c).long() * 5 + a.bool(),
    lambda a, b, c, e: torch.maximum(a, -b) + torch.full_like(a, c),
    lambda a, b, c, e: (a / 4 > c).sum(1, keepdim=True) + torch.logical_not(b) + b,
    lambda a, b, c, e: a.flip(1).sign() * b.new_full((2,), c) + a.clamp(-3, 3) ** 2,
    lambda a, b, c, e: agg(a.clamp(-4, 4), e).clamp(-500, 500),
    lambda a, b, c, e: agg((a > b).long(), e).clamp(max=99),
]
IN_PLACE = [
    lambda a, b, c, e: a.add_(b.clone(), alpha=2),
    lambda a, b, c, e: a[:, 0].mul_(-2),
    lambda a, b, c, e: a[:, 1:].copy_(b[:, :1] * int(c)),
    lambda a, b, c, e: a[:, 0].sub_(a[:, 1]),
    lambda a, b, c, e: F.dropout(a, 0.5, False).clamp_(-9, 40),
    lambda a, b, c, e: a.T[1].fill_(c),
    lambda a, b, c, e: a.detach().masked_fill_(a > c, c),
    lambda a, b, c, e: a.unbind(1)[1].relu_(),
    lambda a, b, c, e: a.view(-1, 1, 2).neg_(),
    lambda a, b, c, e: a.to(a.dtype).copy_(agg(b.clamp(-2, 2), e).clamp(-70, 70)),
]


@pytest.mark.parametrize("seed", range(16))
def test_integers_and_writes_in_place_agree_with_eager_execution(seed, tmp_path):
    rng = random.Random(seed)
    pool = ON_INTEGERS + IN_PLACE
    chain = [*pool[seed::16], *rng.sample(ON_INTEGERS, 3), *rng.sample(IN_PLACE, 3)]
    rng.shuffle(chain)
    steps = [(f, rng.random(), rng.randrange(-30, 30) / 4) for f in chain]

    def code(x, e):
        counts = torch.cat([degree(x, e) - 9, agg(x.long(), e) - 4], 1).clamp(-60, 60)
        values = [counts.flip(1), counts]
        for operation, earlier, number in steps:
            result = operation(values[-1], values[int(earlier * len(values))], number, e)
            if operation in ON_INTEGERS:
                values.append(result)
        return sum(k * (value[:, 0] + 3 * value[:, 1]) for k, value in enumerate(values, 1))

    assert_same_values(code, certify.load(saved(code, tmp_path / "m.pt2")))
