"""Damaged expression files, network files and certificates: each gets a result or a clear error.

python -m tests.mutation.fuzz [--seed 0] [--count 20000]
"""

import argparse
import json
import random
import re
import sys
from collections import Counter
from fractions import Fraction

import certify
from certify.kernel.core.expression import read_expression
from certify.language.to_json import statement
from certify.support.files import decode
from tests import plain
from tests.kernel.forge import encoded
from tests.mutation.bases import bases, network
from tests.mutation.mutants import Mutator
from tests.samples import GALLERY, RELU_LIKE, SATURATING, random_expression

_WORDS = r"""( ) (( )) , + - * / ^ = == < <= > >= <> ◇ ◇+ − · × # . e E _ ; : [ ] { } " \ ' x P p
agg total relu clamp leaky_relu mean if otherwise f(x) 0 1 -0 00 1/0 0/0 1e 1e9 1e-9 1e400
1e999999999 .5 5. ² ٣ ½ 𝟏 ∞ NaN Infinity null true [] {} [[]] "1/0" "1e999999999"
\ud800 ^0 ^99 ^-1 | || != ¬ not and or max min id P2 ◇² √ pi sqrt exp tanh elu $ \frac \tfrac12
\Diamond \left \{ \} \lvert \rvert \mathrm{relu} \sqrt _{1}"""
WORDS = [word.encode() for word in [*_WORDS.split(), *" \n\r\t\0\x1b\xa0\u200b\u2028\ufeff"]]
WORDS += [b"9" * 5000, b"(" * 3000, b"[" * 3000, b"-" * 3000, "◇".encode() * 600, b"\xff", b"\xe2"]
_THETA, _N = (Fraction(2, 7), Fraction(2, 7), Fraction(4, 7)), 7


def damaged(rng, data):
    tokens = re.findall(rb"\w+|[\x80-\xff]+|.", data, re.DOTALL)
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        start = rng.randrange(len(tokens) + 1)
        new = rng.choice([[], [rng.choice(WORDS)], [rng.choice(WORDS)], rng.sample(tokens, 1)])
        tokens[start : start + rng.choice([0, 1, 1, 3])] = new
        tokens = tokens or [b" "]
    return b"".join(tokens)


def read_source(data):
    """What the parser accepts, the kernel must read, and both must mean the same by it."""
    expression = certify.parse(decode(data, "input"))
    stated = statement(expression)
    values = certify.eval(expression, theta=_THETA, n=_N)
    read_expression(stated, inexact=True)
    if not expression.exact:  # mpmath may not finish on damaged numbers; test_enclosures compares.
        return "read"
    found = list(values.values())
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        assert found == plain.on_family(stated, _THETA, _N)
    finally:
        sys.set_int_max_str_digits(limit)
    return "read"


def read_certificate(data):
    verdict = certify.check(data, signs="exact")
    assert verdict.status != 70
    str(verdict).encode(), json.dumps(verdict.facts, default=str)
    return verdict.verdict


def expressions(rng):
    texts = [file.read_bytes() for file in sorted(GALLERY.glob("*.mpl"))]
    texts = [re.sub(rb"#.*", b"", text) for text in texts]
    texts += [random_expression(seed, SATURATING + RELU_LIKE, 2).encode() for seed in range(8)]
    texts += ["◇ReLU(2◇P − ◇1 + 1) − ◇1 + 4".encode(), b"f(x) = x^2/3 if x > .5, 1 otherwise\nf(P)"]
    while True:
        yield damaged(rng, rng.choice(texts))


def networks(rng):
    text = network({"name": "clamp", "args": [0, 6.5]})
    mutator = Mutator("network", json.loads(text))
    while True:
        yield damaged(rng, text.encode())
        yield mutator.anywhere(rng).data


def certificates(rng):
    texts = [text for text in map(encoded, bases().values()) if len(text) < 3000]
    while True:
        yield damaged(rng, rng.choice(texts))


READERS = {
    "expressions": (expressions, read_source),
    "networks": (networks, read_source),
    "certificates": (certificates, read_certificate),
}


def fuzz(name, seed, count):
    """How the inputs ended, and those that ended in anything but a result or an error for users."""
    make, read = READERS[name]
    inputs, counts, faults = make(random.Random(seed)), Counter(), []
    for _ in range(count):
        data = next(inputs)
        try:
            counts[read(data)] += 1
        except certify.InputError:
            counts["refused"] += 1
        except Exception as error:
            faults.append((repr(error)[:200], data))
    return counts, faults


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=20_000, help="inputs for each reader")
    args, failed = parser.parse_args(), False
    for name in READERS:
        counts, faults = fuzz(name, args.seed, args.count)
        for fault, data in faults:
            print(f"{fault}\n  {data!r}")
        print(f"{name}: {dict(counts)}; faults: {len(faults)}", flush=True)
        failed |= bool(faults)
    return failed


if __name__ == "__main__":
    sys.exit(main())
