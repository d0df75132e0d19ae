"""What each place on a page says about the kind of its work."""

import re
from typing import Final

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.features.genre import WORK_TYPES
from scrapy_webextract.core.fields.citation import kinds
from scrapy_webextract.core.fields.citation.kinds import ARTICLE, BOOK, CHAPTER, PREPRINT, REPORT, TALK, THESIS
from scrapy_webextract.core.fields.citation.locator import YEAR
from scrapy_webextract.core.fields.citation.mentions import ACRONYM_AND_YEAR, EDITED_BY, EDITORS, masthead
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.fields.surroundings import CITING_KINDS, Surroundings, says
from scrapy_webextract.core.page.model import ASIDE, FOOTER, NAV
from scrapy_webextract.core.text import squeezed, tokens
from scrapy_webextract.core.text.words import table, words

Votes = dict[str, int]  # place -> the kinds that it speaks for, as bits

# Tags that only one kind of work has: their field and source.
_OWN_TAGS: Final = {
    ("meeting", "citation"): TALK,
    ("institution", "thesis"): THESIS,
    ("institution", "report"): REPORT,
    ("report_number", "citation"): REPORT,
    ("book", "citation"): CHAPTER,
    ("preprint", "citation"): PREPRINT,
}
_SURE: Final = 0.6  # of a name that outweighs a volume and an issue
_CLOSE: Final = 12  # blocks from the title and byline
_FAR: Final = 36
_TOUCHING: Final = 2
_MENU: Final = 120  # blocks at the top of the page
_LEAST_MENU_ITEMS: Final = 2
_ABSTRACT: Final = 1500  # characters
_LINE: Final = 160
_SERIES_WORDS: Final = 4
_SERIES_LINE: Final = 16  # words
_YEAR: Final = r"20[0-3]\d"
# A meeting has a site or a folder for each year: "tides2019.example", "2019.tides.example", "/tides_2019/".
_YEARLY_ADDRESS: Final = re.compile(rf"^{_YEAR}\.|(?:^|[./])[a-z]{{3,12}}[-_]?{_YEAR}[./]")
_EPRINT_NUMBER: Final = re.compile(r"[a-z]{1,12}(?:rxiv|Xiv)(?: preprint|: ?\d)", re.I)


def has_journal_tag(reading: Reading) -> bool:
    return "citation" in reading.evidence.metadata.claims("journal")


def stated(reading: Reading) -> Votes:
    """By metadata, and by labels such as "Item type"."""
    evidence = reading.evidence
    sure, loose = kinds.named([pair.value for pair in evidence.pairs.under("type")[:2] if not pair.number]), 0
    for source, values in evidence.metadata.claims("type").items():
        codes = [value.rpartition("/")[2] for value in values[:4]]
        bits = kinds.coded(codes) or kinds.named(codes)
        # Templates write "article" and "book" for want of a better word, and every page on the web is an article.
        sure |= bits if source in ("citation", "dc") else bits & ~(ARTICLE | BOOK) * (source != "og")
        loose |= bits & (ARTICLE | BOOK if source in ("bibtex", "coins") else BOOK)
    return {
        "own tag": _own_tag(reading),
        "stated": kinds.narrowest(sure),
        "loosely stated": loose,
        "degree": THESIS * bool(evidence.pairs.under("degree")),
    }


def of_the_whole(reading: Reading, article: Article) -> Votes:
    """By the name and the numbers of what holds the work."""
    name, is_numbered = article.journal or "", bool(article.volume and article.issue)
    is_periodical = _names_periodical(name)
    is_serial = is_numbered or bool(article.volume and has_journal_tag(reading))
    named = 0 if is_periodical else kinds.named([_without_proceedings(name) if is_serial else name])
    is_sure = "journal" not in reading.taken or reading.confidence("journal") > _SURE
    named &= (TALK | REPORT) * is_sure if is_numbered else ~(ARTICLE | BOOK | CHAPTER)
    return {
        "name of the whole": named | kinds.in_address(name.lower()) & PREPRINT,
        "journal tag": ARTICLE * bool(reading.evidence.metadata.claims("journal")),
        "periodical": ARTICLE * is_periodical,
        "volume and issue": ARTICLE * is_numbered,
        "numbered": ARTICLE * bool(article.issue or (name and article.volume)),
    }


def of_the_page(reading: Reading, article: Article) -> Votes:
    around, site = reading.surroundings, _site_names(reading)
    votes = _in_lines(reading, article) | _in_imprint(reading, article)
    abstract = [
        reading.seen[position].block.text for position in (reading.labelling.abstract > 0.5).nonzero()[0].tolist()
    ]
    votes["acronym"] |= TALK * any(map(ACRONYM_AND_YEAR.search, site))
    return votes | {
        "site": kinds.named(site) & ~ARTICLE | ARTICLE * any(map(_names_periodical, site)),
        "address": _in_address(reading),
        "menu": _in_menu(around),
        "calls itself": kinds.hinted("type_selves", " ".join(abstract)[:_ABSTRACT]),
    }


def _own_tag(reading: Reading) -> int:
    claims = reading.evidence.metadata.claims
    for (field, source), kind in _OWN_TAGS.items():
        # A journal's article may have begun as a thesis or a preprint.
        if source in claims(field) and (kind == TALK or not has_journal_tag(reading)):
            is_proceedings = kind == CHAPTER and kinds.named(claims(field)[source]) & TALK
            return TALK if is_proceedings else kind
    return 0


def _without_proceedings(name: str) -> str:
    """That word opens the names of journals as well as those of meetings."""
    return " ".join([word for word in tokens(name) if word not in words("citation", "proceedings")])


def _names_periodical(name: str) -> bool:
    return says(_without_proceedings(name), "periodical")


def _site_names(reading: Reading) -> list[str]:
    """Without the words of the title, which may be about a conference or a book."""
    around = reading.surroundings
    names = [around.page.title[: 2 * _LINE].replace(around.title, ""), reading.evidence.metadata.claimed("site") or ""]
    names += [block.text for block in masthead(around) if not (block.within & NAV and kinds.is_badge(block.text))]
    names += [image.get("alt")[:_LINE] for image, index in around.page.images[:1] if index <= around.anchor]
    of_title = set(tokens(around.title))
    return [" ".join([word for word in name.split() if squeezed(word) not in of_title]) for name in names]


def _in_address(reading: Reading) -> int:
    address = (reading.evidence.page.url or "").lower().partition("//")[2][:_LINE]
    of_title = set(tokens(reading.surroundings.title))
    found = kinds.in_address(" ".join([word for word in re.findall("[a-z]+", address) if word not in of_title]))
    if "/id/eprint/" in address or any(name.startswith("eprints.") for name in reading.evidence.metadata.tags):
        found &= ~PREPRINT  # this software calls every record so
    return kinds.narrowest(found | TALK * bool(_YEARLY_ADDRESS.search(address)))


def _in_menu(around: Surroundings) -> int:
    """The site of a meeting has its programme in the menu, and that of a book its chapters."""
    links = [run for block in around.blocks[:_MENU] if block.link_length for run, _ in block.runs[:_MENU]]
    items = {" ".join(tokens(text)) for text in links if len(text) < _LINE}
    found = 0
    for kind, known in table("type_menus").items():
        openings = tuple([phrase.removesuffix("*") for phrase in known if phrase.endswith("*")])
        if sum([item in known or item.startswith(openings) for item in items]) >= _LEAST_MENU_ITEMS:
            found |= WORK_TYPES.bits[kind]
    return found


def _in_lines(reading: Reading, article: Article) -> Votes:
    around = reading.surroundings
    cited = [line.text for line in around.lines() if line.kind in CITING_KINDS][:4]
    wholes = [line for line in around.lines() if line.kind in ("journal", "meeting")]
    of_wholes = cited + [one.text for one in wholes]
    near = [block for block in around.near() if len(block.text) < _LINE and not around.is_foreign(block.node)]
    close = [b for b in near if around.distance(b) <= _CLOSE and not b.within & (NAV | FOOTER | ASIDE)]
    # A link to "Books" or "Theses" is a menu's, unless it touches the title.
    own = [b.text for b in close if b.link_length < len(b.text) or around.distance(b) <= _TOUCHING]
    plain = [block.text for block in near if block.link_length < len(block.text) and not block.within & FOOTER]
    signs = kinds.hinted("type_signs", " ".join(plain)) | TALK * any(one.kind == "meeting" for one in wholes)
    is_eprint = "bibtex" in reading.evidence.metadata.claims("preprint") or any(map(_EPRINT_NUMBER.search, cited + own))
    return {
        "numbered report": REPORT * any(map(_is_numbered_report, own)),
        "citation": kinds.named(cited) & ~ARTICLE
        or CHAPTER * any(EDITORS.search(text) or EDITED_BY().search(text) for text in of_wholes),
        "badge": kinds.narrowest(kinds.named([text for text in own if kinds.is_badge(text)][:1])),
        "close": kinds.named([text for text in own if not kinds.is_badge(text)]) & ~ARTICLE,
        "signs": signs | PREPRINT * is_eprint,
        "acronym": TALK * any(map(ACRONYM_AND_YEAR.search, [article.journal or "", *cited, *own])),
    }


def _is_numbered_report(line: str) -> bool:
    """As in "No 412, Discussion Papers" and "Briefing paper 58"."""
    said = tokens(line)
    if len(said) >= _SERIES_LINE:
        return False
    places = [n for n, word in enumerate(said) if word.isdigit() and not re.fullmatch(YEAR, word)]
    beside = [" ".join(said[max(n - _SERIES_WORDS, 0) : n + _SERIES_WORDS]) for n in places[:1]]
    return kinds.named(beside) == REPORT


def _in_imprint(reading: Reading, article: Article) -> Votes:
    """An ISBN by the title is the work's own, unless the work has pages in something else."""
    evidence, around = reading.evidence, reading.surroundings
    shown = [block for block in around.containing("isbn", 3) if len(block.text) < _LINE and around.is_own(block)]
    has_isbn = bool(shown or evidence.metadata.claims("isbn"))
    has_issn = bool(evidence.metadata.claims("issn") or around.containing("issn", 1))
    is_far = bool(shown) and all(block.within & FOOTER or around.distance(block) > _FAR for block in shown)
    is_paged = "-" in (article.pages or "").removeprefix("1-")
    is_part = is_far or is_paged
    stands_alone = not (is_part or article.journal or article.issue)
    return {
        "isbn": has_isbn * (BOOK * (not is_part) | (CHAPTER | TALK) * (not stands_alone)),
        "issn": ARTICLE * (has_issn and not has_isbn),
        "pages of a whole": (ARTICLE | TALK | CHAPTER) * is_paged,
        "imprint": BOOK * (stands_alone and bool(evidence.pairs.under("publisher"))),
    }
