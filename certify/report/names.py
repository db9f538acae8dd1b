"""The user's names for steps. Nobody has checked them, so none may pass for something else."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping

from certify.report.typeset.tex import ACCENTS, GREEK

FUNCTIONS = {
    "trrelu": "TrReLU",
    "relu6": "ReLU6",
    "relu": "ReLU",
    "leaky_relu": "LeakyReLU",
    "gelu": "GELU",
    "gelu_tanh": "GELUtanh",
    "silu": "SiLU",
    "elu": "ELU",
    **{name: name for name in ("tanh", "sigmoid", "erf", "softsign", "softplus", "mish")},
    **{name: name for name in ("bool", "sgn", "hardtanh", "hardsigmoid", "clamp", "abs")},
}
"""The built-in activations, as formulas write them."""
LONGEST = 40

_LETTER = re.compile(f"[0-9_{''.join(GREEK)}]|[A-Za-z][{''.join(ACCENTS)}]?")
_LOOK_ALIKES = str.maketrans("lIO", "110", "_" + "".join(ACCENTS))
_WORDS = (*FUNCTIONS, *FUNCTIONS.values(), "agg", "total", "alpha", "theta", "estar")
_WORDS += ("have", "local", "by", "π", "pow", "sqrt", "exp", "log", "sin", "cos")
_OURS = re.compile(r"[0-9]*|[0-9]*[PN]+[0-9]*|[ETDgtαθ]|[rb][12]|[puFWTABCKLMcdστφ][0-9]+|[στ]")
"""Skeletons of numerals, and of the symbols that an explanation uses for itself."""


def quotable(names: Mapping[int, str]) -> dict[int, str]:
    """Those that are one short word, and so can be quoted beside a step without saying more."""
    return {
        step: name
        for step, name in names.items()
        if len(name) <= LONGEST and name.isidentifier() and name.isprintable()
    }


def _skeleton(name: str) -> str:
    """Equal for names that a reader could take for each other."""
    return unicodedata.normalize("NFD", name).translate(_LOOK_ALIKES)


def _numbered(letter: str, skeleton: str) -> bool:
    return skeleton[:1] == letter and skeleton[1:].isdigit()


def free_letter(names: Mapping[int, str], letters: str = "hefk") -> str:
    """A letter to number things by: the paper's h, say, unless the user has an h1 or the like."""
    skeletons = list(map(_skeleton, quotable(names).values()))
    return next((c for c in letters if not any(_numbered(c, s) for s in skeletons)), letters[0])


def usable(names: Mapping[int, str], letter: str) -> dict[int, str]:
    """Those that can stand for their steps in formulas: legible, unique, and none of ours."""
    skeletons = {step: _skeleton(name) for step, name in quotable(names).items()}
    uses = Counter(skeletons.values())
    words = {_skeleton(word.lower()) for word in _WORDS}
    return {
        step: names[step]
        for step, skeleton in skeletons.items()
        if uses[skeleton] == 1
        and all(_LETTER.fullmatch(unicodedata.normalize("NFD", c)) for c in names[step])
        and not (_OURS.fullmatch(skeleton) or _numbered(letter, skeleton))
        and words.isdisjoint((_skeleton(names[step].lower()), skeleton.lower()))
    }
