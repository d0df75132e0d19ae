"""Counts of rows by status, field and site."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any
from urllib.parse import urlsplit

from scrapy_webextract.core.article import Article
from scrapy_webextract.sources.statuses import DUPLICATE, STATUSES, is_citable

_NOT_CONTENT = ("url", "status", "reason", "author_details", "confidence", "doubts", "retracted", "partial")
_FIELDS = tuple(f.name for f in fields(Article) if f.name not in _NOT_CONTENT)
_WORST_SITES = 10


@dataclass
class _Site:
    rows: int = 0
    incomplete: int = 0
    faults: Counter[str] = field(default_factory=Counter)


class Tally:
    def __init__(self) -> None:
        self.statuses: Counter[str] = Counter()
        self.doubtful = 0  # `ok` rows with doubts
        self.from_resolver = 0
        self._declared: Counter[str] = Counter()
        self._filled: Counter[str] = Counter()
        self._sites: defaultdict[str, _Site] = defaultdict(_Site)

    def add(self, row: Mapping[str, Any]) -> None:
        """Rows that are not ours, as their status shows, are left out."""
        status = row.get("status")
        if status not in STATUSES:
            return
        self.statuses[status] += 1
        self.from_resolver += status != "ok" and is_citable(row)
        if status == "ok":
            self.doubtful += bool(row.get("doubts"))
            self._declared.update(name for name in _FIELDS if name in row)
            self._filled.update(name for name in _FIELDS if row.get(name))
        if host := _host(row.get("url")):
            site, faults = self._sites[host], _faults(row)
            site.rows += 1
            site.incomplete += bool(faults)
            site.faults.update(faults)

    def fill_rates(self) -> dict[str, float]:
        """The share of `ok` rows that have each field."""
        return {name: self._filled[name] / self._declared[name] for name in _FIELDS if self._declared[name]}

    def worst_sites(self) -> list[str]:
        # One row more in the divisor, so that 40 of 40 comes before 1 of 1.
        shares = {host: site.incomplete / (site.rows + 1) for host, site in self._sites.items() if site.incomplete}
        return sorted(shares, key=lambda host: (-shares[host], host))[:_WORST_SITES]

    def report(self) -> str:
        counts = ", ".join(f"{self.statuses[status]} {status}" for status in STATUSES if self.statuses[status])
        lines = [f"Rows: {self.statuses.total()}" + (f" ({counts})" if counts else "")]
        if self.doubtful:
            lines.append(f"To check, by their doubts: {self.doubtful} of the {self.statuses['ok']} ok rows")
        if self.from_resolver:
            lines.append(f"Cited from the DOI resolver: {self.from_resolver} of the other rows")
        if rates := self.fill_rates():
            filled = ", ".join(f"{name}\0{rate:.0%}" for name, rate in rates.items())
            lines.append(
                textwrap.fill(f"Filled, of the ok rows: {filled}", 100, subsequent_indent="  ").replace("\0", " ")
            )
        if worst := self.worst_sites():
            lines.append("Sites that did worst:")
        for host in worst:
            site = self._sites[host]
            faults = ", ".join(f"{count} {fault}" for fault, count in site.faults.most_common())
            lines.append(f"  {host}: {site.incomplete} of {site.rows} incomplete ({faults})")
        return "\n".join(lines)


def _faults(row: Mapping[str, Any]) -> list[str]:
    if row["status"] != "ok":
        return [] if row["status"] == DUPLICATE else [row["status"]]
    faults = [f"without {name}" for name in ("title", "author", "date") if name in row and not row[name]]
    # A landing page rightly has no body, and a news story no abstract.
    if "abstract" in row and not (row["abstract"] or row.get("body")):
        faults.append("without abstract or body")
    return faults


def _host(url: Any) -> str | None:
    try:
        return (urlsplit(str(url or "")).hostname or "").removeprefix("www.")
    except ValueError:
        return None
