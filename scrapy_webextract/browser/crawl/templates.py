"""What `auto` has learnt about each template of each site."""

from collections import Counter, OrderedDict
from dataclasses import asdict, dataclass, field
from typing import Any

TRIALS = 2  # comparisons in vain, after which a new template, or a sign on it, is left alone
_FIRST_GUESSES = 4
_SHARED_ELEMENTS = 0.5  # of the smaller page's kinds of element, for two pages to have one template
_TEMPLATES_A_SITE = 8
_SITES = 5000  # the ones seen last


@dataclass
class Template:
    elements: int  # a bit for each kind of element on its first page
    credit: int = TRIALS  # articles still to be rendered, sign or no sign
    was_tried: bool = False  # on an article
    has_changed: bool = False
    is_scripted: bool = False  # scripts have written on a page of it, if not in a field
    proven: list[str] = field(default_factory=list)  # signs that rendering has borne out
    in_vain: dict[str, int] = field(default_factory=dict)  # comparisons that did not bear a sign out
    skipped: int = 0

    def __post_init__(self) -> None:
        self.articles_under_way = 0
        self.signs_under_way: Counter[str] = Counter()

    def trials_left(self, sign: str) -> int:
        return TRIALS - self.in_vain.get(sign, 0)

    def likeness(self, elements: int) -> float:
        smaller = min(self.elements.bit_count(), elements.bit_count())
        return (self.elements & elements).bit_count() / smaller if smaller else float(self.elements == elements)


class Memory:
    def __init__(self, sites: dict[str, list[dict[str, Any]]] | None = None, guesses: int = _FIRST_GUESSES) -> None:
        self.guesses = guesses  # renderings that the crawl may still spend on weak grounds
        self._sites = OrderedDict((site, [Template(**one) for one in known]) for site, known in (sites or {}).items())

    def find(self, site: str, elements: int) -> tuple[Template, list[Template]]:
        """A page's template, and all of its site's. A site with no room for another gets the most similar one."""
        known = self._sites.setdefault(site, [])
        self._sites.move_to_end(site)
        if len(self._sites) > _SITES:
            self._sites.popitem(last=False)
        best = max(known, key=lambda template: template.likeness(elements), default=None)
        if best is None or (best.likeness(elements) < _SHARED_ELEMENTS and len(known) < _TEMPLATES_A_SITE):
            known.append(best := Template(elements))
        return best, known

    def saved(self) -> dict[str, Any]:
        """Its arguments as plain data, which JOBDIR can keep."""
        sites = {site: list(map(asdict, known)) for site, known in self._sites.items()}
        return {"sites": sites, "guesses": self.guesses}
