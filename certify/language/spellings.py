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

STRAY_HINTS = {
    ";": "put each definition on a line of its own",
    "~": r"for `not` write ¬ or not; for a space write \,",
    "\\": "a formula may wrap inside brackets or after an operator",
    "\\\\": "a formula may wrap inside brackets or after an operator",
    "\0": "this looks like UTF-16; save the file as UTF-8",
}
