"""The candidates that a user's lessons give for a page, from a reading that knows nothing of them."""

from typing import Any, Final

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.fields.citation.journal import read_journal
from scrapy_webextract.core.fields.citation.locator import page_range
from scrapy_webextract.core.fields.citation.numbers import read_numbers
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.fields.status import objection
from scrapy_webextract.core.fields.taught.labels import TaughtLabels
from scrapy_webextract.core.fields.taught.parts import taught
from scrapy_webextract.core.fields.title import read_title
from scrapy_webextract.core.model.lessons import Lesson
from scrapy_webextract.core.model.rules import CONSTANT, INSTALLED, Lines, Rule

_POSSIBLE_ARTICLE: Final = 0.1


def taught_reading(untaught: Reading, lessons: list[Lesson]) -> Reading:
    """A new reading, in which each field that the lessons decide has the candidates of the last one that does."""
    candidates: dict[str, list[Candidate[Any]]] = {}
    shows_record = False
    for lesson in lessons:
        if lesson.fields:
            labels = TaughtLabels(untaught, lesson.crf)
            candidates |= {"article" if name == "status" else name: labels.candidates(name) for name in lesson.fields}
            shows_record = labels.show_a_record()
        if lesson.rules:
            lines = Lines(untaught.evidence.page, untaught.evidence.metadata)
            for name, rules in lesson.rules.items():
                candidates[name] = ruled_candidates(name, rules, lines, untaught)
    if shows_record and "article" not in candidates and _may_be_article(untaught):
        candidates["article"] = [taught(True, [], 1.0)]
    return Reading(untaught.labelling, untaught.options, candidates)


def ruled_candidates(name: str, rules: list[Rule], lines: Lines, untaught: Reading) -> list[Candidate[str]]:
    """What the first rule that finds anything gives."""
    for rule in rules:
        if rule.kind == INSTALLED:
            if not (rule.site and lines.is_of_site(rule.site)) and (found := _installed(name, untaught)):
                return found
        elif (cut := lines.find(rule)) and (value := as_value(name, cut[0])):
            position = untaught.surroundings.position_of.get(cut[1])
            candidate = taught(value, [] if position is None else [position], rule.confidence)
            if cut[1] < 0:
                candidate.source = f"{'the site' if rule.kind == CONSTANT else rule.place} (taught)"
            return [candidate]
    return []


def as_value(name: str, text: str) -> str:
    return page_range(text) or "" if name == "pages" else text


def _installed(name: str, untaught: Reading) -> list[Candidate[str]]:
    article = Article()
    (read_title if name == "title" else read_journal if name == "journal" else read_numbers)(untaught, article)
    if not (value := getattr(article, name)):
        return []
    candidate: Candidate[str] = Candidate(value, untaught.sources[name], {}, untaught.positions(name))
    candidate.probability = untaught.confidence(name) or 1.0
    return [candidate]


def _may_be_article(untaught: Reading) -> bool:
    """A lesson outlives the model that it was taught on, so a doubt of the next one must not hide its fields."""
    verdict = objection(untaught)
    if verdict is None:
        return True
    return verdict[0] == "not_article" and untaught.rankings["article"][0].probability > _POSSIBLE_ARTICLE
