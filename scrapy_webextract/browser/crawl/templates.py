"""What `auto` has learnt about each template of each site, and what follows from that for a page."""

from collections import Counter, OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any

from scrapy_webextract.core.article import MAIN_FIELDS
from scrapy_webextract.workers.task import Outcome

_TRIALS = 2  # comparisons in vain, after which a new template, or a sign on it, is left alone
_TRIALS_ON_A_PLAIN_SITE = 1  # for a further template
_CREDIT_FOR_A_CHANGE = 2  # renderings that one change buys, so that a fluke costs few and a habit never runs out
_MOST_CREDIT = 50
_SAMPLE_EVERY = 50  # pages that would not be rendered
_SHARED_ELEMENTS = 0.5  # of the smaller page's kinds of element, for two pages to have one template
_TEMPLATES_A_SITE = 8
_SITES = 5000  # the ones seen last


def signs_in(plain: Outcome) -> list[str]:
    """What suggests that a plain page is not all there is. Most signs are named for the field that they are about."""
    article = plain.article
    signs = [plain.render_need] if plain.render_need else []
    if article.status == "ok":
        signs += [name for name in ("author", "date") if not getattr(article, name)]
        signs += [name for doubt in article.doubts if (name := doubt.partition(":")[0]) in MAIN_FIELDS]
    elif signs:  # or two thin articles, rendered in vain, would silence the sign for a page that shows nothing
        signs.append(article.status)
    return list(dict.fromkeys(signs))


@dataclass
class Template:
    elements: int  # a bit for each kind of element on its first page
    credit: int = _TRIALS  # articles still to be rendered, sign or no sign
    has_changed: bool = False
    proven: list[str] = field(default_factory=list)  # signs that rendering has borne out
    in_vain: dict[str, int] = field(default_factory=dict)  # comparisons that did not bear a sign out
    skipped: int = 0

    def __post_init__(self) -> None:
        self._pages_under_way = 0
        self._signs_under_way: Counter[str] = Counter()

    def reason(self, signs: list[str], is_article: bool) -> str | None:
        """Why a page is to be rendered now, if it is."""
        for sign in signs:
            if sign in self.proven or self._trials_left(sign) > self._signs_under_way[sign]:
                return sign
        if is_article and self.credit > self._pages_under_way:
            return "learnt" if self.has_changed else "trial"
        return None

    def is_undecided(self, signs: list[str], is_article: bool) -> bool:
        """For a page with no reason: whether comparisons under way may yet give it one."""
        return (is_article and self.credit > 0) or any(self._trials_left(sign) > 0 for sign in signs)

    def takes_sample(self) -> bool:
        self.skipped += 1
        return self.skipped % _SAMPLE_EVERY == 0

    @contextmanager
    def comparing(self, signs: list[str]) -> Iterator[None]:
        self._pages_under_way += 1
        self._signs_under_way.update(signs)
        try:
            yield
        finally:
            self._pages_under_way -= 1
            self._signs_under_way.subtract(signs)

    def learn(self, signs: list[str], changes: list[str]) -> None:
        self.has_changed |= bool(changes)
        self.credit = min(self.credit + _CREDIT_FOR_A_CHANGE, _MOST_CREDIT) if changes else max(self.credit - 1, 0)
        for sign in set(signs).difference(self.proven):
            if sign in changes or (changes and (sign not in MAIN_FIELDS or "status" in changes)):
                self.proven.append(sign)
            else:
                self.in_vain[sign] = self.in_vain.get(sign, 0) + 1

    def likeness(self, elements: int) -> float:
        smaller = min(self.elements.bit_count(), elements.bit_count())
        return (self.elements & elements).bit_count() / smaller if smaller else float(self.elements == elements)

    def _trials_left(self, sign: str) -> int:
        return _TRIALS - self.in_vain.get(sign, 0)


class Templates:
    def __init__(self, saved: dict[str, list[dict[str, Any]]] | None = None) -> None:
        self._sites = OrderedDict((site, [Template(**one) for one in known]) for site, known in (saved or {}).items())

    def find(self, site: str, elements: int) -> Template:
        """A site with no room for another template gets the most similar one."""
        known = self._sites.setdefault(site, [])
        self._sites.move_to_end(site)
        if len(self._sites) > _SITES:
            self._sites.popitem(last=False)
        best = max(known, key=lambda template: template.likeness(elements), default=None)
        if best is None or (best.likeness(elements) < _SHARED_ELEMENTS and len(known) < _TEMPLATES_A_SITE):
            is_plain_site = known and not any(template.has_changed for template in known)
            known.append(best := Template(elements, _TRIALS_ON_A_PLAIN_SITE if is_plain_site else _TRIALS))
        return best

    def saved(self) -> dict[str, list[dict[str, Any]]]:
        """As plain data, which JOBDIR can keep."""
        return {site: list(map(asdict, known)) for site, known in self._sites.items()}
