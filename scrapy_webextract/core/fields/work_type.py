"""Which kind of scholarly work a paper is: the model weighs what each place on its page says."""

from typing import Final

from scrapy_webextract.core.article import Article, WorkType
from scrapy_webextract.core.features.columns import Features
from scrapy_webextract.core.features.genre import WORK_TYPES
from scrapy_webextract.core.features.lexicon import site_words
from scrapy_webextract.core.fields.citation.journal import read_meeting
from scrapy_webextract.core.fields.citation.kinds import ARTICLE
from scrapy_webextract.core.fields.citation.locator import PARTS
from scrapy_webextract.core.fields.citation.scholarly import is_scholarly
from scrapy_webextract.core.fields.citation.votes import has_journal_tag, of_the_page, of_the_whole, stated
from scrapy_webextract.core.fields.reading import Candidate, Reading

_TYPES: Final[tuple[WorkType, ...]] = (
    "journal-article", "conference-paper", "thesis", "book", "chapter", "preprint", "report", "dataset",
)  # fmt: skip
_IN_A_WHOLE: Final = ("journal-article", "conference-paper", "chapter")


def read_type(reading: Reading, article: Article) -> None:
    """Call it after the journal and its numbers are read: a work that is part of nothing loses them."""
    votes = stated(reading)
    # A catalogue's record may look like no paper, and still say what it describes.
    is_declared = votes["own tag"] or (votes["stated"] | votes["loosely stated"]) & ~ARTICLE
    if not (is_declared or is_scholarly(reading) or any(reading.taught.get(part) for part in PARTS)):
        article.type = "web-article"
        return
    article.type = reading.take("type", reading.ranked("type", lambda _: type_candidates(reading, article)), 0)
    if article.type not in _IN_A_WHOLE and not has_journal_tag(reading):
        _drop_the_whole(reading, article)
    elif article.type == "conference-paper" and not article.journal:
        read_meeting(reading, article)


def type_candidates(reading: Reading, article: Article) -> list[Candidate[WorkType]]:
    votes = stated(reading) | of_the_whole(reading, article)
    is_in_journal = has_journal_tag(reading) and bool(article.volume)
    if not is_in_journal:
        votes |= of_the_page(reading, article)
    said, lexicon = set() if is_in_journal else site_words(reading.evidence), reading.labelling.model.lexicon
    of_page: Features = {f"has: {name}": bool(getattr(article, name)) for name in ("journal", *PARTS)}
    candidates: list[Candidate[WorkType]] = []
    for name in _TYPES:
        bit = WORK_TYPES.bits[name]
        own = [place for place, bits in votes.items() if bits & bit]
        features = of_page | {f"is: {name}": 1, "votes": len(own), "leaning": lexicon.leaning(name, said)}
        features |= {f"for: {place}": 1 for place in own}
        features |= {f"against: {place}": 1 for place, bits in votes.items() if bits and not bits & bit}
        if own or features["leaning"] > 0 or bit == ARTICLE:
            candidates.append(Candidate(name, f"page ({own[0] if own else 'wording'})", features))
    for measure in ("votes", "leaning"):
        for one in candidates:
            rivals = [other.features[measure] for other in candidates if other is not one]
            one.features[f"lead in {measure}"] = one.features[measure] - max(rivals, default=0)
    return candidates


def _drop_the_whole(reading: Reading, article: Article) -> None:
    for name in ("journal", *PARTS):
        if name not in reading.taught:
            setattr(article, name, None)
            reading.taken.pop(name, None)
            reading.sources.pop(name, None)
