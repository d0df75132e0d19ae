"""Which kind of scholarly work a paper is. Each place on the page votes for the kinds that it names."""

import re
from functools import cache
from typing import Final

from scrapy_webextract.core.article import Article, WorkType
from scrapy_webextract.core.features.genre import WORK_TYPES
from scrapy_webextract.core.fields.citation.locator import PARTS
from scrapy_webextract.core.fields.citation.mentions import ACRONYM_AND_YEAR, EDITORS, masthead
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.fields.surroundings import CITING_KINDS, says
from scrapy_webextract.core.metadata import Metadata
from scrapy_webextract.core.page.model import ASIDE, FOOTER, NAV
from scrapy_webextract.core.text import squeezed, tokens
from scrapy_webextract.core.text.words import Phrases, any_of, table, words

# The commoner kind wins a tie.
_TYPES: Final[tuple[WorkType, ...]] = (
    "journal-article", "conference-paper", "thesis", "book", "chapter", "preprint", "report", "dataset",
)  # fmt: skip
_IN_A_WHOLE: Final = ("journal-article", "conference-paper", "chapter")
_ARTICLE: Final = WORK_TYPES.bits["journal-article"]
_TALK: Final = WORK_TYPES.bits["conference-paper"]
_CHAPTER: Final = WORK_TYPES.bits["chapter"]
_BOOK: Final = WORK_TYPES.bits["book"]
_PREPRINT: Final = WORK_TYPES.bits["preprint"]
_REPORT: Final = WORK_TYPES.bits["report"]
_THESIS: Final = WORK_TYPES.bits["thesis"]
_SIGNS: Final = Phrases("type_signs")
_SELVES: Final = Phrases("type_selves")

# Words that stray onto any page count for less than a statement, however many places repeat them.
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
_OWN_TAGS: Final[dict[tuple[str, str], WorkType]] = {
    ("institution", "thesis"): "thesis",
    ("institution", "report"): "report",
    ("report_number", "citation"): "report",
    ("meeting", "citation"): "conference-paper",
    ("book", "citation"): "chapter",
    ("preprint", "citation"): "preprint",
}
_CLOSE: Final = 12  # blocks from the title and byline
_TOUCHING: Final = 2
_ABSTRACT: Final = 1500
_LINE: Final = 160  # characters
_BESIDE_BADGE: Final = 2  # words, as in "Working Paper No. 12"
_YEAR_IN_HOST: Final = re.compile(r"[a-z]{3}-?20[0-3]\d\b|^20[0-3]\d\.")  # a meeting has a site for each year

Votes = dict[str, int]  # place -> bits of WORK_TYPES


def read_type(reading: Reading, article: Article) -> None:
    """Call it after the journal and its numbers are read: a work that is part of nothing loses them."""
    if not (reading.is_paper or _is_declared(reading) or any(reading.taught.get(part) for part in PARTS)):
        article.type = "web-article"
        return
    if "type" not in reading.rankings:
        reading.rankings["type"] = _ranked(_votes(reading, article))
    article.type = reading.take("type", reading.rankings["type"], 0)
    if article.type not in _IN_A_WHOLE and not _is_tagged_journal(reading):
        for name in ("journal", *PARTS):
            if name not in reading.taught:
                setattr(article, name, None)
                reading.taken.pop(name, None)
                reading.sources.pop(name, None)


def _is_declared(reading: Reading) -> bool:
    """A catalogue's record may look like no paper, and still say what it describes."""
    return bool(_own_tag(reading.evidence.metadata) or _stated(reading)["stated"] & ~_ARTICLE)


def _ranked(votes: Votes) -> list[Candidate[WorkType]]:
    candidates = []
    for name in _TYPES:
        weights = {place: _WEIGHTS[place] for place, bits in votes.items() if bits & WORK_TYPES.bits[name]}
        if weights:
            candidates.append(Candidate(name, f"page ({max(weights, key=weights.__getitem__)})", weights))
    odds = [2 ** sum(one.features.values()) for one in candidates]
    for candidate, own in zip(candidates, odds, strict=True):
        candidate.probability = own / sum(odds)
    return sorted(candidates, key=lambda one: -one.probability)


def _votes(reading: Reading, article: Article) -> Votes:
    votes = {"usual": _ARTICLE, "own tag": _own_tag(reading.evidence.metadata)}
    votes |= _of_the_whole(reading, article) | _stated(reading)
    if not _is_tagged_journal(reading) or not article.volume:
        votes |= _of_the_site(reading) | _in_lines(reading, article) | _in_imprint(reading, article)
    if _is_tagged_journal(reading):
        votes["stated"] &= ~(_BOOK | _REPORT)  # there, these are the names of sections
    elif votes["stated"] & ~_ARTICLE:
        votes = _without(_ARTICLE, votes)  # the numbers may be those of a related article
    if votes["name of the whole"] & (_TALK | _PREPRINT):
        votes = _without(_ARTICLE, votes)  # software for journals calls all that it holds an article
    if any(bits & ~(_ARTICLE | _BOOK) for place, bits in votes.items() if _WEIGHTS[place] >= _WEIGHTS["badge"]):
        votes = _without(_BOOK, votes)  # to a catalogue, a thesis, a report and what holds a chapter are books
    return votes


def _without(kind: int, votes: Votes) -> Votes:
    return {place: bits & ~kind for place, bits in votes.items()}


def _is_tagged_journal(reading: Reading) -> bool:
    return "citation" in reading.evidence.metadata.claims("journal")


def _own_tag(metadata: Metadata) -> int:
    for (field, source), name in _OWN_TAGS.items():
        # A journal's article may have begun as a thesis or a preprint.
        if source in metadata.claims(field) and (field == "meeting" or "citation" not in metadata.claims("journal")):
            is_proceedings = field == "book" and _named(metadata.claims(field)[source]) & _TALK
            return _TALK if is_proceedings else WORK_TYPES.bits[name]
    return 0


def _of_the_whole(reading: Reading, article: Article) -> Votes:
    """By the name and the numbers of what holds the work."""
    name = article.journal or ""
    is_numbered = bool(article.volume and article.issue)
    # "Proceedings" also opens the names of journals.
    plain_name = " ".join([word for word in tokens(name) if word not in words("citation", "proceedings")])
    is_periodical = says(plain_name, "periodical")
    named = 0 if is_periodical else _named([plain_name if article.volume else name]) & ~(_ARTICLE | _BOOK | _CHAPTER)
    if is_numbered:
        named &= _TALK
    return {
        "name of the whole": named | (_in_address(name.lower()) & _PREPRINT),
        "journal tag": _ARTICLE * bool(reading.evidence.metadata.claims("journal")),
        "periodical": _ARTICLE * is_periodical,
        "volume and issue": _ARTICLE * is_numbered,
        "numbered": _ARTICLE * bool(article.issue or (name and article.volume)),
    }


def _stated(reading: Reading) -> Votes:
    evidence = reading.evidence
    sure, loose = _named([pair.value for pair in evidence.pairs.under("type")[:2] if not pair.number]), 0
    for source, values in evidence.metadata.claims("type").items():
        codes = [value.rpartition("/")[2] for value in values[:4]]
        bits = _coded(codes) or _named(codes)
        if source in ("citation", "dc"):
            sure |= bits
        elif source != "og":
            # Templates write these two for want of a better word.
            sure |= bits & ~(_ARTICLE | _BOOK)
            loose |= bits & (_BOOK if source == "json_ld" else _ARTICLE | _BOOK)
        else:
            loose |= bits & _BOOK
    degrees = [pair.value for pair in evidence.pairs.under("degree")[:2]]
    return {"stated": _narrowest(sure), "loosely stated": loose, "degree": _THESIS * bool(degrees)}


def _of_the_site(reading: Reading) -> Votes:
    around, metadata = reading.surroundings, reading.evidence.metadata
    names = [around.page.title.replace(around.title, ""), metadata.claimed("site") or ""]
    names += [block.text for block in masthead(around) if not block.within & NAV]
    title_words = set(tokens(around.title))
    names = [" ".join([word for word in name.split() if squeezed(word) not in title_words]) for name in names]
    host, _, path = (around.page.url or "").lower().partition("//")[2][:_LINE].partition("/")
    steps = [word for word in re.findall(r"[a-z]+", f"{host}/{path}") if word not in title_words]
    in_address = _in_address(" ".join(steps)) | _TALK * bool(_YEAR_IN_HOST.search(host))
    if any(name.startswith("eprints.") for name in metadata.tags) or "/id/eprint/" in f"/{path}":
        in_address &= ~_PREPRINT  # this software calls every record so
    named = _named(names) & ~_ARTICLE | _ARTICLE * says(
        " ".join(names).lower().replace("proceedings", ""), "periodical"
    )
    return {"site": named, "address": _narrowest(in_address)}


def _in_lines(reading: Reading, article: Article) -> Votes:
    around = reading.surroundings
    cited = [line.text for line in around.lines() if line.kind in CITING_KINDS][:4]
    near = [block for block in around.near() if len(block.text) < _LINE and not around.is_foreign(block.node)]
    close = [b for b in near if around.distance(b) <= _CLOSE and not b.within & (NAV | FOOTER | ASIDE)]
    # A link to "Books" or "Theses" is a menu's, unless it touches the title.
    own = [b.text for b in close if b.link_length < len(b.text) or around.distance(b) <= _TOUCHING]
    plain = [block.text for block in near if block.link_length < len(block.text) and not block.within & FOOTER]
    has_acronym = any(map(ACRONYM_AND_YEAR.search, [article.journal or "", *cited, *own]))
    return {
        "citation": _named(cited) & ~_ARTICLE or _CHAPTER * any(map(EDITORS.search, cited)),
        "badge": _narrowest(_named([text for text in own if _is_badge(text)][:1])),
        "close": _named([text for text in own if not _is_badge(text)]) & ~_ARTICLE,
        "signs": _kinds(_SIGNS, plain) | _TALK * bool(reading.evidence.pairs.under("meeting")),
        "calls itself": _kinds(_SELVES, [(article.abstract or "")[:_ABSTRACT]]),
        "acronym": _TALK * has_acronym,
    }


def _in_imprint(reading: Reading, article: Article) -> Votes:
    """An ISBN by the title is the work's own, unless the work has pages in something else."""
    evidence, around = reading.evidence, reading.surroundings
    shown = [block for block in around.containing("isbn", 3) if len(block.text) < _LINE and around.is_own(block)]
    has_isbn = bool(shown or evidence.metadata.claims("isbn"))
    is_far = bool(shown) and all(block.within & FOOTER or around.distance(block) > 3 * _CLOSE for block in shown)
    is_part = is_far or "-" in (article.pages or "").removeprefix("1-")
    stands_alone = not (is_part or article.journal or article.issue)
    has_issn = bool(evidence.metadata.claims("issn") or around.containing("issn", 1))
    return {
        "isbn": has_isbn * (_BOOK * (not is_part) | (_CHAPTER | _TALK) * (not stands_alone)),
        "issn": _ARTICLE * (has_issn and not has_isbn),
        "imprint": _BOOK * (stands_alone and bool(evidence.pairs.under("publisher"))),
    }


def _kinds(phrases: Phrases, texts: list[str]) -> int:
    """The lists with a phrase in the texts, as bits of WORK_TYPES."""
    found = phrases.within(tokens(" ".join(texts)))
    return sum([WORK_TYPES.bits[name] for name, bit in phrases.bits.items() if found & bit])


def _is_badge(line: str) -> bool:
    said = tokens(line)
    bits, length = WORK_TYPES.opening(said)
    return bool(bits) and len([word for word in said[length:] if not word.isdigit()]) <= _BESIDE_BADGE


def _named(texts: list[str]) -> int:
    """The kinds that some texts name. A longer phrase hides those inside it: a "book review" is no book."""
    said, found, position = tokens(" ".join([text[: 2 * _LINE] for text in texts])), 0, 0
    while position < len(said):
        bits, length = WORK_TYPES.opening(said[position : position + 8])
        found, position = found | bits, position + max(length, 1)
    return found


def _narrowest(bits: int) -> int:
    """A talk or a preprint is also called an article, and a chapter's record also names a book."""
    return bits & ~(_ARTICLE | _BOOK) or bits


def _coded(values: list[str]) -> int:
    """By the names that BibTeX, COinS, schema.org and repositories have for the kinds."""
    codes = set(map(squeezed, values))
    return sum([WORK_TYPES.bits[name] for name, known in table("type_codes").items() if not codes.isdisjoint(known)])


def _in_address(text: str) -> int:
    return sum([bit for bit, pattern in _address_patterns() if pattern.search(text)])


@cache
def _address_patterns() -> list[tuple[int, re.Pattern[str]]]:
    """A star stands for the rest of a word."""
    return [
        (WORK_TYPES.bits[name], re.compile(rf"\b{any_of('type_addresses', name)}\b".replace(r"\*", "[a-z]*")))
        for name in table("type_addresses")
    ]
