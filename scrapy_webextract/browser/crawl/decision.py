"""Whether `auto` renders a page, and what it learns if it does."""

from collections.abc import Iterator
from contextlib import contextmanager

from scrapy_webextract.browser.crawl.templates import TRIALS, Memory
from scrapy_webextract.core.article import MAIN_FIELDS
from scrapy_webextract.workers.task import Effect, Outcome

_WEAK = ("unsure", "missing")  # the signs for the doubts of a row
_EXPECTED = ("author", "date")  # of any article. Their signs get every trial, as the first page may be an unsigned one
_CREDIT_FOR_A_CHANGE = 2  # renderings that one change buys, so that a fluke costs few and a habit never runs out
_MOST_CREDIT = 50
_GUESSES_FOR_A_GAIN = 10  # so guessing goes on for as long as one guess in ten gains something
_MOST_GUESSES = 100
_SAMPLE_EVERY = 50  # pages that would not be rendered


def signs_in(plain: Outcome) -> list[str]:
    """What suggests that a plain page is not all there is. Most signs are named for the field that they are about."""
    article = plain.article
    signs = [plain.render_need] if plain.render_need else []
    if article.status == "ok":
        signs += [name for name in _EXPECTED if not getattr(article, name)]
        doubted = [name for doubt in article.doubts if (name := doubt.partition(":")[0]) in MAIN_FIELDS]
        signs += ["unsure" if getattr(article, name) else name if name in _EXPECTED else "missing" for name in doubted]
    elif signs:  # or two thin articles, rendered in vain, would silence the sign for a page that shows nothing
        signs.append(article.status)
    return list(dict.fromkeys(signs))


class Decision:
    """For one page.

    On a site whose scripts have written nothing, a doubt and a further template are weak grounds. They take one of the
    crawl's guesses.
    """

    def __init__(self, memory: Memory, site: str, plain: Outcome) -> None:
        self._memory = memory
        self._template, self._of_site = memory.find(site, plain.template)
        self._signs = signs_in(plain)
        self._is_article = plain.article.status == "ok"
        self._is_guess = False

    def must_wait(self) -> bool:
        """Whether comparisons that are under way will decide about this page."""
        template = self._template
        if self._firm_reason():
            return False
        if any(template.signs_under_way[sign] and template.trials_left(sign) > 0 for sign in self._signs):
            return True
        return self._wants_trial() and any(one.articles_under_way for one in self._of_site)

    def take(self) -> str | None:
        """Why the page is to be rendered, if it is."""
        if reason := self._firm_reason():
            return reason
        self._is_guess = True
        grounds = ["trial"] * (self._wants_trial() and not self._template.was_tried)
        grounds += [sign for sign in self._signs if self._template.trials_left(sign) > 0]
        if grounds and self._memory.guesses > 0:
            self._memory.guesses -= 1
            return grounds[0]
        self._template.skipped += 1
        return None if self._template.skipped % _SAMPLE_EVERY else "sample"

    @contextmanager
    def comparing(self) -> Iterator[None]:
        template = self._template
        template.articles_under_way += self._is_article
        template.signs_under_way.update(self._signs)
        try:
            yield
        finally:
            template.articles_under_way -= self._is_article
            template.signs_under_way.subtract(self._signs)

    def learn(self, effect: Effect) -> None:
        template, changes = self._template, effect.changes
        # Where scripts add no text at all, one comparison says enough.
        lost = 1 if effect.has_new_text else TRIALS
        template.was_tried |= self._is_article
        template.has_changed |= bool(changes)
        template.is_scripted |= effect.has_new_text
        if changes:
            template.credit = min(template.credit + _CREDIT_FOR_A_CHANGE, _MOST_CREDIT)
        elif self._is_article:
            template.credit = max(template.credit - (1 if template.has_changed else lost), 0)
        for sign in set(self._signs).difference(template.proven):
            if sign in changes or (changes and (sign not in MAIN_FIELDS or "status" in changes)):
                template.proven.append(sign)
            elif sign in effect.settled or (sign in _WEAK and effect.settled):
                template.in_vain.pop(sign, None)
            else:
                template.in_vain[sign] = template.in_vain.get(sign, 0) + (1 if sign in _EXPECTED else lost)
        if self._is_guess and (changes or effect.settled):
            self._memory.guesses = min(self._memory.guesses + _GUESSES_FOR_A_GAIN, _MOST_GUESSES)

    def _firm_reason(self) -> str | None:
        """Trials go one at a time, since the first may be enough."""
        template = self._template
        is_scripted = any(one.has_changed or one.is_scripted for one in self._of_site)
        for sign in self._signs:
            is_open = template.trials_left(sign) > 0 and not template.signs_under_way[sign]
            if sign in template.proven or (is_open and (is_scripted or sign not in _WEAK)):
                return sign
        if not self._wants_trial():
            return None
        if template.has_changed:
            return "learnt" if template.credit > template.articles_under_way else None
        if is_scripted:
            return None if template.articles_under_way else "trial"
        is_first = not any(one.was_tried or one.articles_under_way for one in self._of_site)
        return "trial" if is_first else None

    def _wants_trial(self) -> bool:
        return self._is_article and self._template.credit > 0
