"""Elements of MathML and SVG. As in the page's templates, text is escaped unless it is Markup."""

from markupsafe import Markup, escape


def element(tag: str, *children: str, **attributes: object) -> Markup:
    """An attribute such as stroke-width is given as `stroke_width`, and class as `class_`."""
    start = tag
    for name, value in attributes.items():
        if value is not None:
            start += f' {name.rstrip("_").replace("_", "-")}="{escape(value)}"'
    if not children:
        return Markup(f"<{start}/>")
    return Markup(f"<{start}>{''.join(map(escape, children))}</{tag}>")
