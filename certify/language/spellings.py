"""The ways in which people write each symbol: in ASCII, in Unicode and in LaTeX."""

_SPELLINGS = {
    "◇": r"<> ◊ ⋄ ♢ \Diamond \diamond \lozenge",
    "√": r"\sqrt",
    "+": "",
    "-": "− –",
    "*": r"· ⋅ × ∗ \cdot \times \ast",
    "/": "",
    "^": "**",
    ",": "",
    "=": r":= ≔ \coloneqq",
    "==": "",
    "!=": r"≠ \ne \neq",
    "<": r"\lt",
    ">": r"\gt",
    "<=": r"≤ ⩽ \le \leq \leqslant",
    ">=": r"≥ ⩾ \ge \geq \geqslant",
}
SYMBOLS = {text: kind for kind, texts in _SPELLINGS.items() for text in (kind, *texts.split())}
"""Each spelling's kind of token."""
SYMBOLS |= dict.fromkeys(("∧", "&", "&&", r"\land", r"\wedge"), "and")
SYMBOLS |= dict.fromkeys(("∨", r"\lor", r"\vee"), "or")
SYMBOLS |= dict.fromkeys(("¬", "!", r"\neg", r"\lnot"), "not")
SYMBOLS |= dict.fromkeys(("|", r"\vert"), "|")
SYMBOLS |= dict.fromkeys((r"\frac", r"\tfrac", r"\dfrac"), "fraction")

CLOSERS = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", r"\lvert": r"\rvert"}
SYMBOLS |= dict.fromkeys(CLOSERS, "(") | dict.fromkeys(CLOSERS.values(), ")")

CONNECTIVES = ("and", "or", "not")
"""Words that are operators, unless the file defines them as names."""

LATEX_NAMES = (r"\min", r"\max", r"\tanh", r"\pi", r"\exp", r"\log", r"\ln", r"\sin", r"\cos")
LATEX_FONTS = "mathrm|mathsf|mathit|mathtt|mathbf|operatorname|text|textrm|textsf|texttt|textit"
LATEX_LAYOUT = (
    r"\$|\{\}|\\[][(),;:! ]|\\(?:begin|end)\{(?:equation|displaymath)\*?\}"
    r"|\\(?:left|right|[bB]igg?[lr]?|q?quad|displaystyle|textstyle)(?![A-Za-z])"
)
"""A pattern for the LaTeX that changes only how a formula looks."""

_IMPLIES = "for `a implies b` write (not a) or b"
_OTHER_NOTATION = {
    r"-> --> ==> → ⇒ ⟹ \to \rightarrow \Rightarrow \implies implies": _IMPLIES,
    "=>": f"for ≥ write >=; {_IMPLIES}",
    r"<-> <=> ↔ ⇔ ⟺ \leftrightarrow \Leftrightarrow \iff iff": (
        "for `a if and only if b` write bool(a) == bool(b)"
    ),
    r"⊕ ⊻ \oplus xor": "for `a xor b` write bool(a) != bool(b)",
    r"□ ◻ \Box \square": "for `all neighbours satisfy a` write not ◇(not a)",
    r"⊤ ⊥ \top \bot true false": "write 1 for true, and 0 for false",
    r"∑ \sum sum": "write agg(e) for the sum over neighbours, and total(e) for that over all nodes",
    r"\deg deg degree": "a node's degree is agg(1)",
    r"\mathbb \mathbbm if": "a condition in brackets, such as (agg(P) > 2), is 1 or 0 already",
    r"\# count": "to count the neighbours that satisfy a, write ◇bool(a)",
    "p0 p_0": "the features count from 1: P1, P2, ...",
}
HINTS = {text: hint for texts, hint in _OTHER_NOTATION.items() for text in texts.split()}
"""What to write in place of a symbol or a word, in lower case, that the language lacks."""
HINTS |= {
    ";": "put each definition on a line of its own",
    "~": r"for `not` write ¬ or not; for a space write \,",
    "\\": "a formula may wrap inside brackets or after an operator",
    "\\\\": "a formula may wrap inside brackets or after an operator",
    "\0": "this looks like UTF-16; save the file as UTF-8",
}
