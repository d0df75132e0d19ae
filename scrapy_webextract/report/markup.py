"""HTML in which every string is escaped unless this module made it, so a page's text cannot become markup."""

from collections.abc import Iterable
from html import escape

from scrapy_webextract.core.page import Box, Node

Content = str | Iterable["Content"] | None


class Markup(str):
    """HTML that is safe as it stands."""


def tag(name: str, /, *content: Content, **attributes: object) -> Markup:
    """`name` may carry classes, as in "div.card.wide". In an attribute's name, _ stands for -."""
    name, *classes = name.split(".")
    if classes:
        attributes["class"] = " ".join(classes)
    written = "".join(f' {key.replace("_", "-")}="{escape(str(value))}"' for key, value in attributes.items())
    return Markup(f"<{name}{written}>" + ("" if name in ("input", "meta") else f"{_write(content)}</{name}>"))


def _write(content: Content) -> str:
    if isinstance(content, str):
        return content if isinstance(content, Markup) else escape(content)
    return "".join(map(_write, content or ()))


def section(heading: str, note: str, *content: Content) -> Markup:
    return tag("section", tag("h2", heading), tag("p.note", note), content)


def table(headings: Iterable[str], rows: Iterable[Markup]) -> Markup:
    return tag("table", tag("thead", tag("tr", (tag("th", heading) for heading in headings))), tag("tbody", rows))


def row(*cells: Content, chosen: bool = False) -> Markup:
    return tag("tr.chosen" if chosen else "tr", (tag("td", cell) for cell in cells))


def meter(share: float, caption: str | None = None) -> Markup:
    bar = tag("i", tag("b", style=f"width:{min(max(share, 0), 1):.0%}"))
    return tag("span.meter", bar, caption or f"{share:.2f}")


def chip(label: str) -> Markup:
    return tag(f"span.chip.{label}", label)


def rectangle(classes: str, box: Box, *content: Content) -> Markup:
    return tag(f"rect.{classes}", content, **dict(zip(("x", "y", "width", "height"), box, strict=True)))


def shortened(text: str, length: int = 160) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def selector(node: Node) -> Markup:
    """An element as CSS would name it."""
    identifier = f"#{node.attrs['id']}" if node.attrs.get("id") else ""
    classes = "".join(f".{name}" for name in node.attrs.get("class", "").split()[:2])
    return tag("code", shortened(node.tag + identifier + classes, 48))
