"""A page's elements as lxml nests them, which for broken markup is not as a browser does."""

from collections.abc import Sequence
from typing import Any

from lxml import etree

from scrapy_webextract.core.page.elements import CapturedElement, CapturedText


class _Target:
    def __init__(self) -> None:
        self._open = [CapturedElement("#document", {})]
        self._texts: list[str] = []

    def start(self, tag: str, attributes: Any) -> None:
        self._end_text()
        self._open[-1].children.append(element := CapturedElement(tag, dict(attributes)))
        self._open.append(element)

    def data(self, text: str) -> None:
        self._texts.append(text)

    def end(self, _tag: str) -> None:
        self._end_text()
        if len(self._open) > 1:
            self._open.pop()

    def close(self) -> Sequence[Any]:
        self._end_text()
        return self._open[0].children

    def _end_text(self) -> None:
        if self._texts:
            self._open[-1].children.append(CapturedText("".join(self._texts)))
            self._texts = []


def parse_by_lxml(html: str) -> Sequence[Any]:
    target: Any = _Target()
    parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)
    elements: Any = etree.fromstring(html.encode("utf-8", "replace").replace(b"\0", b"") or b" ", parser)
    return elements or []
