"""Labels that are right by construction.

Each fact that a template can print carries a mark of its own. The marks that reach the finished page say which facts
it states, and whether a reader sees them.
"""

import re
from collections import defaultdict
from html import escape

_FIRST_MARK = 0xF0000  # a private-use plane
MARK = re.compile("[\U000f0000-\U000ffffd]")
_UNSEEN = re.compile(r"<head>.*?</head>|<script.*?</script>|<[^>]*>", re.DOTALL)

Facts = dict[str, list[str]]


class Ledger:
    def __init__(self) -> None:
        self._marks: dict[tuple[str, str], str] = {}

    def mark(self, field: str, value: str, written: str | None = None) -> str:
        """HTML for a value, written as it is or in another way; empty if there is no value."""
        if not value:
            return ""
        mark = self._marks.setdefault((field, unmarked(value)), chr(_FIRST_MARK + len(self._marks)))
        return mark + escape(value if written is None else written)

    def stated(self, html: str) -> Facts:
        found = set(MARK.findall(html))
        facts = defaultdict(list)
        for (field, value), mark in self._marks.items():
            if mark in found:
                facts[field].append(value)
        return dict(facts)

    def shown(self, html: str) -> Facts:
        return self.stated(_UNSEEN.sub("", html))


def unmarked(text: str) -> str:
    return MARK.sub("", text)
