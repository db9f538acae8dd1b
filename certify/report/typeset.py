"""One notation, set three ways: as plain text, as HTML with MathML, and as LaTeX.

A sentence is prose with formulas between dollar signs. A formula is the Unicode that the terminal
shows, with two more marks: `name` for a name that `names` has let through, and ⟮3/10⟯ for a
fraction that needs brackets only where it is set on one line. No other text of a user's is ever in
a formula, and prose is escaped whatever it holds.
"""

import html
import re
import unicodedata
from collections.abc import Callable

from certify.report.notation import SUBSCRIPTS, SUPERSCRIPTS

FUNCTIONS = {
    "trrelu": "TrReLU",
    "relu6": "ReLU6",
    "relu": "ReLU",
    "leaky_relu": "LeakyReLU",
    **{name: name for name in ("bool", "sgn", "hardtanh", "hardsigmoid", "clamp", "abs", "total")},
}
GREEK = {
    letter: "\\" + unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθλμξπστφψω"
}
ACCENTS = {
    "\u0300": "grave",
    "\u0301": "acute",
    "\u0302": "hat",
    "\u0303": "tilde",
    "\u0308": "ddot",
    "\u030c": "check",
}
_LETTERS = {"𝒫": r"\mathcal{P}", "◇": r"\Diamond", "∂": r"\partial", "ℝ": r"\mathbb{R}"}
_LETTERS |= GREEK | {"Θ": r"\Theta"}
_OPERATORS = {"−": "-", "·": r"\cdot", "×": r"\times", "≤": r"\le", "≥": r"\ge", "≠": r"\ne"}
_OPERATORS |= {"∈": r"\in", "≈": r"\approx", "↦": r"\mapsto"}
_PROSE = {character: "\\" + character for character in "#%&_{}"}
_PROSE |= {"–": "--", "…": r"\dots{}", "“": "``", "”": "''"}

_NUMERAL = r"[0-9]+(?:\[[0-9]+ digits\][0-9]+)?"
_TOKEN = re.compile(
    rf"`(?P<name>[^`]*)`|⟨(?P<omitted>[^⟩]*)⟩|(?P<function>{'|'.join(FUNCTIONS.values())})"
    rf"|⟮?(?P<top>{_NUMERAL})(?:/(?P<bottom>{_NUMERAL}))?⟯?"
    rf"|(?P<symbol>\S)(?P<below>[{SUBSCRIPTS}⋆]*)(?P<above>[{SUPERSCRIPTS}⁺⁻]*)"
)
_ON_THE_LINE = str.maketrans(SUBSCRIPTS + SUPERSCRIPTS + "⁺⁻", "0123456789" * 2 + "+−")
_PLAIN = str.maketrans("⟮⟯", "()", "$`")
_BREAKS = re.compile(r"(?= [+−=] )|(?<=, )")
_UNBROKEN = 32
"""A formula or a numeral that is longer may be broken across lines."""
_WIDEST_NUMERAL = 44


def _parts(sentence: str, prose: Callable[[str], str], formula: Callable[[str], str]) -> str:
    return "".join((formula if i % 2 else prose)(s) for i, s in enumerate(sentence.split("$")))


def plain(sentence: str) -> str:
    return sentence.translate(_PLAIN)


def as_html(sentence: str) -> str:
    return _parts(sentence, html.escape, _mathml)


def as_latex(sentence: str) -> str:
    return _parts(sentence, _latex_prose, lambda text: f"${latex_formula(text, breaks=True)}$")


def as_notebook_latex(sentence: str) -> str:
    """All in math mode. Notebooks read no command inside \\text, so prose keeps to plain words."""

    def words(prose: str) -> str:
        pieces = re.sub(r"[^\w ,;.“”…]", "?", prose).split("_")
        return r"\_".join(rf"\text{{{piece}}}" for piece in pieces) if prose else ""

    return _parts(sentence, words, latex_formula)


def as_svg(sentence: str) -> str:
    def slanted(formula: str) -> str:
        italic = r'<tspan font-style="italic">\g<0></tspan>'
        return re.sub("[EGNOWguαθ]+(?![a-z;])", italic, html.escape(plain(formula)))

    return _parts(sentence, html.escape, slanted)


def _mathml(formula: str) -> str:
    # Browsers do not break a <math> element, so a long formula is several.
    pieces = _BREAKS.split(formula) if len(formula) > _UNBROKEN else [formula]
    elements = ("".join(map(_element, _TOKEN.finditer(piece))) for piece in pieces)
    return "<wbr>".join(f"<math>{inside}</math>" for inside in elements)


def _element(token: re.Match[str]) -> str:
    if token["name"]:
        return f'<mtext class="name">{html.escape(token["name"])}</mtext>'
    if token["omitted"]:
        return f'<mtext class="omitted">⟨{html.escape(token["omitted"])}⟩</mtext>'
    if token["function"]:
        return f"<mi>{token['function']}</mi>"
    if token["top"]:
        top, bottom = (f"<mn>{token[part]}</mn>" for part in ("top", "bottom"))
        return f"<mfrac>{top}{bottom}</mfrac>" if token["bottom"] else top
    symbol = html.escape(token["symbol"])
    if symbol.isalpha() or symbol in _LETTERS:
        base = f'<mi mathvariant="normal">{symbol}</mi>' if symbol == "Θ" else f"<mi>{symbol}</mi>"
    elif symbol in "()[]":
        base = f'<mo stretchy="false">{symbol}</mo>'
    elif token.string[: token.start()][-1:] == " " and token.string[token.end() :][:1] == " ":
        base = f'<mo form="infix">{symbol}</mo>'
    else:
        base = f'<mo form="prefix">{symbol}</mo>' if symbol == "−" else f"<mo>{symbol}</mo>"
    scripts = [f"<mn>{s.translate(_ON_THE_LINE)}</mn>" for s in token.group("below", "above") if s]
    tag = "m" + "sub" * bool(token["below"]) + "sup" * bool(token["above"])
    return f"<{tag}>{base}{''.join(scripts)}</{tag}>" if scripts else base


def _latex_prose(text: str) -> str:
    def character(c: str) -> str:
        if c in _PROSE:
            return _PROSE[c]
        safe = c.isascii() and (c.isalnum() or c in " .,:;()[]-+/='")
        return c if safe else rf"\texttt{{<U+{ord(c):04X}>}}"

    # The two hyphens of an option are not a dash.
    return "-{}-".join("".join(map(character, part)) for part in text.split("--"))


def latex_formula(formula: str, breaks: bool = False) -> str:
    """Without `breaks` it keeps to what notebooks and matplotlib understand."""
    breaks = breaks and len(formula) > _UNBROKEN
    text = "".join(_command(token, breaks) for token in _TOKEN.finditer(formula))
    return re.sub(r" (?![A-Za-z0-9])", "", text)


def _command(token: re.Match[str], breaks: bool) -> str:
    if token["name"]:
        return rf"\mathsf{{{''.join(map(_latex_letter, token['name']))}}}"
    if token["omitted"]:
        return rf"\langle\text{{{token['omitted']}}}\rangle "
    if token["function"]:
        return rf"\mathrm{{{token['function']}}}"
    if token["top"]:
        numerals = [text for text in token.group("top", "bottom") if text]
        if breaks and max(map(len, numerals)) > _WIDEST_NUMERAL:
            text = "/".join(map(_latex_numeral, numerals))
            return f"({text})" if token["bottom"] else text
        top, *bottom = (re.sub(r"\[.*\]", r"\\text{\g<0>}", text) for text in numerals)
        return rf"\frac{{{top}}}{{{bottom[0]}}}" if bottom else top
    symbol = token["symbol"]
    text = _LETTERS.get(symbol) or _OPERATORS.get(symbol, symbol)
    text += " " * text.startswith("\\") + r"\allowbreak " * (breaks and symbol == ",")
    for mark, script in zip("_^", token.group("below", "above"), strict=True):
        script = script.translate(_ON_THE_LINE).replace("−", "-").replace("⋆", r"\star")
        text += f"{mark}{{{script}}}" if script else ""
    return text


def _latex_numeral(digits: str) -> str:
    return r"\allowbreak ".join(digits[i : i + 10] for i in range(0, len(digits), 10))


def _latex_letter(character: str) -> str:
    parts = unicodedata.normalize("NFD", character)
    letter, accent = parts[0], parts[1:]
    if accent:
        return rf"\{ACCENTS[accent]}{{{letter}}}"
    return GREEK[letter] + " " if letter in GREEK else letter.replace("_", r"\_")
