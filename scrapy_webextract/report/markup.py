"""HTML in which every string is escaped unless it is Markup, so a page's text cannot become markup."""

from collections.abc import Iterable

from markupsafe import Markup as Markup

from scrapy_webextract.core.page import Box, Node

Content = str | Iterable["Content"] | None


def tag(name: str, /, *content: Content, **attributes: object) -> Markup:
    """`name` may carry classes, as in "div.card.wide". In an attribute's name, _ stands for -."""
    name, *classes = name.split(".")
    if classes:
        attributes["class"] = " ".join(classes)
    written = _joined(Markup(' %s="%s"') % (key.replace("_", "-"), value) for key, value in attributes.items())
    opening = Markup("<%s%s>") % (name, written)
    return opening if name in ("input", "meta") else Markup("%s%s</%s>") % (opening, _joined(content), name)


def _joined(parts: Iterable[Content]) -> Markup:
    return Markup().join(part if isinstance(part, str) else _joined(part) for part in parts if part)


def section(heading: str, note: str, *content: Content, **attributes: object) -> Markup:
    return tag("section", tag("h2", heading), tag("p.note", note), content, **attributes)


def table(headings: Iterable[str], rows: Iterable[Markup]) -> Markup:
    return tag("table", tag("thead", tag("tr", (tag("th", heading) for heading in headings))), tag("tbody", rows))


def row(*cells: Content, chosen: bool = False) -> Markup:
    return tag("tr.chosen" if chosen else "tr", (tag("td", cell) for cell in cells))


def meter(share: float, caption: str | None = None) -> Markup:
    bar = tag("i", tag("b", style=f"width:{min(max(share, 0), 1):.0%}"))
    return tag("span.meter", bar, caption or f"{share:.2f}")


def chip(label: str) -> Markup:
    return tag(f"span.chip.{label}", label)


def block_link(indices: list[int]) -> Markup:
    where = f"block {indices[0]}" if len(indices) == 1 else f"{len(indices)} blocks from {min(indices)}"
    return tag("a", where, href=f"#block-{min(indices)}")


def rectangle(classes: str, box: Box, *content: Content) -> Markup:
    return tag(f"rect.{classes}", content, **dict(zip(("x", "y", "width", "height"), box, strict=True)))


def shortened(text: str, length: int = 160) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def selector(node: Node) -> Markup:
    """An element as CSS would name it."""
    identifier = f"#{node.get('id')}" if node.get("id") else ""
    classes = "".join(f".{name}" for name in node.classes.split()[:2])
    return tag("code", shortened(node.tag + identifier + classes, 48))
