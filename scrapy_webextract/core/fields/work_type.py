"""Which kind of scholarly work a paper is: the one with the weightiest votes."""

from typing import Final

from scrapy_webextract.core.article import Article, WorkType
from scrapy_webextract.core.features.genre import WORK_TYPES
from scrapy_webextract.core.fields.citation.journal import read_meeting
from scrapy_webextract.core.fields.citation.kinds import ARTICLE, BOOK, PREPRINT, REPORT, TALK
from scrapy_webextract.core.fields.citation.locator import PARTS
from scrapy_webextract.core.fields.citation.scholarly import is_scholarly
from scrapy_webextract.core.fields.citation.votes import Votes, has_journal_tag, of_the_page, of_the_whole, stated
from scrapy_webextract.core.fields.reading import Candidate, Reading

# The commoner kind wins a tie.
_TYPES: Final[tuple[WorkType, ...]] = (
    "journal-article", "conference-paper", "thesis", "book", "chapter", "preprint", "report", "dataset",
)  # fmt: skip
_IN_A_WHOLE: Final = ("journal-article", "conference-paper", "chapter")
# A word that may stray onto any page counts for less than a statement.
_WEIGHTS: Final = {
    "own tag": 8.0,  # that only one kind has
    "name of the whole": 7.0,
    "stated": 6.0,  # in metadata, or under a label
    "citation": 4.0,
    "badge": 4.0,  # a line by the title that says nothing else
    "degree": 4.0,
    "volume and issue": 4.0,
    "journal tag": 3.0,
    "periodical": 3.0,
    "site": 2.5,
    "address": 2.5,
    "isbn": 2.5,
    "menu": 2.5,
    "calls itself": 2.5,  # "this thesis"
    "loosely stated": 2.0,
    "signs": 2.0,
    "acronym": 2.0,
    "close": 1.5,
    "numbered": 1.5,
    "issn": 1.5,
    "usual": 1.2,  # for a journal's article
    "imprint": 1.0,  # a publisher, and nothing that the work is a part of
}
_FIRM: Final = 4.0  # the weight of a vote that no stray word casts


def read_type(reading: Reading, article: Article) -> None:
    """Call it after the journal and its numbers are read: a work that is part of nothing loses them."""
    votes = stated(reading)
    # A catalogue's record may look like no paper, and still say what it describes.
    is_declared = votes["own tag"] or (votes["stated"] | votes["loosely stated"]) & ~ARTICLE
    if not (is_declared or is_scholarly(reading) or any(reading.taught.get(part) for part in PARTS)):
        article.type = "web-article"
        return
    if "type" not in reading.taught:
        votes |= {"usual": ARTICLE} | of_the_whole(reading, article)
        if not (has_journal_tag(reading) and article.volume):
            votes |= of_the_page(reading, article)
        reading.rankings["type"] = _ranked(_reconciled(votes, has_journal_tag(reading)))
    article.type = reading.take("type", reading.rankings["type"], 0)
    if article.type not in _IN_A_WHOLE and not has_journal_tag(reading):
        _drop_the_whole(reading, article)
    elif article.type == "conference-paper" and not article.journal:
        read_meeting(reading, article)


def _reconciled(votes: Votes, is_in_journal: bool) -> Votes:
    """Without the votes that firmer ones explain."""
    if is_in_journal:
        votes["stated"] &= ~(BOOK | REPORT)  # there, these are the names of sections
    elif votes["stated"] & ~ARTICLE:
        votes = _without(ARTICLE, votes)  # the numbers may be those of a related article
    if votes["name of the whole"] & (TALK | PREPRINT):
        votes = _without(ARTICLE, votes)  # software for journals calls all that it holds an article
    if any(bits & ~(ARTICLE | BOOK) for place, bits in votes.items() if _WEIGHTS[place] >= _FIRM):
        votes = _without(BOOK, votes)  # to a catalogue, a thesis, a report and what holds a chapter are books
    return votes


def _without(kind: int, votes: Votes) -> Votes:
    return {place: bits & ~kind for place, bits in votes.items()}


def _ranked(votes: Votes) -> list[Candidate[WorkType]]:
    """Each unit of weight doubles the odds."""
    candidates = []
    for name in _TYPES:
        weights = {place: _WEIGHTS[place] for place, bits in votes.items() if bits & WORK_TYPES.bits[name]}
        if weights:
            candidates.append(Candidate(name, f"page ({max(weights, key=lambda place: _WEIGHTS[place])})", weights))
    odds = [2 ** sum(one.features.values()) for one in candidates]
    for candidate, own in zip(candidates, odds, strict=True):
        candidate.probability = own / sum(odds)
    return sorted(candidates, key=lambda one: -one.probability)


def _drop_the_whole(reading: Reading, article: Article) -> None:
    for name in ("journal", *PARTS):
        if name not in reading.taught:
            setattr(article, name, None)
            reading.taken.pop(name, None)
            reading.sources.pop(name, None)
