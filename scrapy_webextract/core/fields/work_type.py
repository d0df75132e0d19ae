"""Which kind of scholarly work a paper is: by the weight of its votes, and by what the trees make of them."""

from typing import Final

from scrapy_webextract.core.article import Article, WorkType
from scrapy_webextract.core.features.columns import Features
from scrapy_webextract.core.features.genre import WORK_TYPES
from scrapy_webextract.core.features.lexicon import site_words
from scrapy_webextract.core.fields.citation.journal import read_book, read_meeting
from scrapy_webextract.core.fields.citation.kinds import ARTICLE, BOOK, PREPRINT, REPORT, TALK
from scrapy_webextract.core.fields.citation.locator import PARTS
from scrapy_webextract.core.fields.citation.scholarly import is_scholarly
from scrapy_webextract.core.fields.citation.votes import Votes, has_journal_tag, of_the_page, of_the_whole, stated
from scrapy_webextract.core.fields.reading import Candidate, Reading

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
    "numbered report": 4.0,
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
    "pages of a whole": 2.0,
    "acronym": 2.0,
    "close": 1.5,
    "numbered": 1.5,
    "issn": 1.5,
    "usual": 1.45,  # for a journal's article
    "imprint": 1.0,  # a publisher, and nothing that the work is a part of
}
_FIRM: Final = 4.0  # the weight of a vote that no stray word casts
_SUREST: Final = 0.98  # of the trees, so that they never outweigh a plain statement


def read_type(reading: Reading, article: Article) -> None:
    """Call it after the journal and its numbers are read: a work that is part of nothing loses them."""
    votes = stated(reading)
    # A catalogue's record may look like no paper, and still say what it describes.
    is_declared = votes["own tag"] or (votes["stated"] | votes["loosely stated"]) & ~ARTICLE
    if not (is_declared or is_scholarly(reading) or any(reading.taught.get(part) for part in PARTS)):
        article.type = "web-article"
        return
    if "type" not in reading.taught:
        _add_weights(reading.ranked("type", lambda _: type_candidates(reading, article, votes)))
    article.type = reading.take("type", reading.rankings["type"], 0)
    if article.type == "book" and "type" not in reading.taught and _is_a_chapter(reading, article, votes):
        article.type = "chapter"
    if article.type not in _IN_A_WHOLE and not has_journal_tag(reading):
        _drop_the_whole(reading, article)
    elif article.type == "conference-paper" and not article.journal:
        read_meeting(reading, article)
    elif article.type == "chapter" and not article.journal:
        read_book(reading, article)


def type_candidates(reading: Reading, article: Article, statements: Votes) -> list[Candidate[WorkType]]:
    votes = statements | of_the_whole(reading, article)
    is_in_journal = has_journal_tag(reading) and bool(article.volume)
    if not is_in_journal:
        votes |= of_the_page(reading, article)
    firm = _reconciled(votes | {"usual": ARTICLE}, has_journal_tag(reading))
    said, lexicon = set() if is_in_journal else site_words(reading.evidence), reading.labelling.model.lexicon
    of_page: Features = {f"has: {name}": bool(getattr(article, name)) for name in ("journal", *PARTS)}
    candidates: list[Candidate[WorkType]] = []
    for name in _TYPES:
        bit = WORK_TYPES.bits[name]
        own = [place for place, bits in votes.items() if bits & bit]
        features = of_page | {f"is: {name}": 1, "votes": len(own), "leaning": lexicon.leaning(name, said)}
        features |= {f"for: {place}": 1 for place in own}
        features |= {f"against: {place}": 1 for place, bits in votes.items() if bits and not bits & bit}
        features["weight"] = sum([_WEIGHTS[place] for place, bits in firm.items() if bits & bit])
        if own or features["leaning"] > 0 or bit == ARTICLE:
            firmest = max(own, key=_WEIGHTS.__getitem__, default="usual")
            candidates.append(Candidate(name, f"page ({firmest})", features))
    for measure in ("votes", "leaning"):
        for one in candidates:
            rivals = [other.features[measure] for other in candidates if other is not one]
            one.features[f"lead in {measure}"] = one.features[measure] - max(rivals, default=0)
    return candidates


def _is_a_chapter(reading: Reading, article: Article, statements: Votes) -> bool:
    """A book's site says "book" on every page. A text with its own pages or title is a part of it."""
    if statements["stated"] & BOOK:
        return False
    rivals = reading.rankings["type"][1:2]
    has_own_title = bool(article.journal) and any(one.value == "chapter" and one.features["votes"] for one in rivals)
    return has_own_title or any(one.value == "chapter" and "for: pages of a whole" in one.features for one in rivals)


def _add_weights(candidates: list[Candidate[WorkType]]) -> None:
    """Each unit of weight doubles the odds. Those of the trees count by half, as they have seen the same votes."""
    bounded = [min(max(one.probability, 1 - _SUREST), _SUREST) for one in candidates]
    odds = [(p / (1 - p)) ** 0.5 * 2 ** one.features["weight"] for one, p in zip(candidates, bounded, strict=True)]
    for candidate, own in zip(candidates, odds, strict=True):
        candidate.probability = own / sum(odds)
    candidates.sort(key=lambda one: -one.probability)


def _reconciled(votes: Votes, is_in_journal: bool) -> Votes:
    """Without the votes that firmer ones explain."""
    if is_in_journal:
        votes["stated"] &= ~(BOOK | REPORT)  # there, these are the names of sections
    elif votes["stated"] & ~ARTICLE:
        votes = _without(ARTICLE, votes)  # the numbers may be those of a related article
    if votes["name of the whole"] & (TALK | PREPRINT):
        votes = _without(ARTICLE, votes)  # software for journals calls all that it holds an article
    if votes.get("numbered report") or votes["name of the whole"] & REPORT:
        votes = votes | {"numbered": 0}  # the number is that of its series
    if any(bits & ~(ARTICLE | BOOK) for place, bits in votes.items() if _WEIGHTS[place] >= _FIRM):
        votes = _without(BOOK, votes)  # to a catalogue, a thesis, a report and what holds a chapter are books
    return votes


def _without(kind: int, votes: Votes) -> Votes:
    return {place: bits & ~kind for place, bits in votes.items()}


def _drop_the_whole(reading: Reading, article: Article) -> None:
    for name in ("journal", *PARTS):
        if name not in reading.taught:
            setattr(article, name, None)
            reading.taken.pop(name, None)
            reading.sources.pop(name, None)
