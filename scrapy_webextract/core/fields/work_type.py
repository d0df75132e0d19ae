"""Which kind of scholarly work a paper is."""

from typing import Final, get_args

from scrapy_webextract.core.article import Article, WorkType
from scrapy_webextract.core.features.columns import Features
from scrapy_webextract.core.features.genre import CITING, WORK_TYPES
from scrapy_webextract.core.features.pairs import PAIR_LABELS
from scrapy_webextract.core.fields.citation.journal import read_journal
from scrapy_webextract.core.fields.citation.locator import PARTS
from scrapy_webextract.core.fields.citation.numbers import read_numbers
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.text import squeezed, tokens
from scrapy_webextract.core.text.words import table

_TYPES: Final[tuple[WorkType, ...]] = tuple([name for name in get_args(WorkType) if name != "web-article"])
# Metadata that only one kind of work has: its field and source.
_TELLING: Final[dict[tuple[str, str], WorkType]] = {
    ("institution", "thesis"): "thesis",
    ("institution", "report"): "report",
    ("book", "citation"): "chapter",
    ("meeting", "citation"): "conference-paper",
    ("preprint", "citation"): "preprint",
}
_LABELS: Final = ("degree", "institution", "meeting", "other_people", "publisher", "journal", "volume", "pages")
_CLOSE: Final = 10  # blocks from the title and byline
_LINE: Final = 120  # characters


def read_type(reading: Reading, article: Article) -> None:
    claims = reading.evidence.metadata.claims
    for (field, source), name in _TELLING.items():
        # A journal's article may have begun as a thesis, a talk or a preprint.
        if source in claims(field) and "citation" not in claims("journal"):
            article.type = reading.from_page("type", name, f"metadata ({source})")
            return
    is_paper = reading.is_paper or any(reading.taught.get(part) for part in PARTS)
    article.type = reading.take("type", reading.ranked("type", type_candidates), 0) if is_paper else "web-article"


def type_candidates(reading: Reading) -> list[Candidate[WorkType]]:
    citation = Article()
    read_journal(reading, citation)
    read_numbers(reading, citation)
    metadata, pairs = reading.evidence.metadata, reading.evidence.pairs
    named = {place: _named_types(texts) for place, texts in _telling_texts(reading, citation).items()}
    named["codes"] = _coded_types(reading)
    shared: Features = {
        "has journal": reading.confidence("journal") or bool(citation.journal),
        "has volume": bool(citation.volume),
        "has issue": bool(citation.issue),
        "has pages": bool(citation.pages),
        "periodical": bool(CITING.within(tokens(citation.journal or "")) & CITING.bits["periodical"]),
    }
    for field in ("journal", "meeting", "book", "issn", "isbn", "institution"):
        shared[f"claims: {field}"] = bool(metadata.claims(field))
    for name in _LABELS:
        shared[f"label: {name}"] = bool(pairs.labels & PAIR_LABELS[name])
    if not metadata.claims("journal"):
        shared |= {f"shows: {name}": bool(reading.surroundings.containing(name, 1)) for name in ("issn", "isbn")}
    candidates = []
    for name in _TYPES:
        bit = WORK_TYPES.bits[name]
        # Whether a place names this kind, or only others, means the same for every kind.
        features = shared | {f"in {place}": 1.0 if bits & bit else -1.0 for place, bits in named.items() if bits}
        features |= {name: 1, "places": sum([bool(bits & bit) for bits in named.values()])}
        features["places of others"] = sum([bool(bits & ~bit) for bits in named.values()])
        candidates.append(Candidate(name, "page", features))
    return candidates


def _telling_texts(reading: Reading, citation: Article) -> dict[str, list[str]]:
    evidence = reading.evidence
    title = reading.seen[reading.labelling.title_position]
    close = evidence.page.blocks[max(title.block.index - _CLOSE, 0) : title.block.index + 2 * _CLOSE]
    claimed = evidence.metadata.claims("type")
    texts = {
        "tags": [value for source, values in claimed.items() if source != "og" for value in values[:4]],
        "label": [pair.value for pair in evidence.pairs.under("type")[:3]],
        "degree": [pair.value for pair in evidence.pairs.under("degree")[:2]],
        "journal": [citation.journal or ""],
        "site": [evidence.page.title.replace(title.value, ""), evidence.metadata.claimed("site") or ""],
        "address": [(evidence.page.url or "")[:_LINE]],
        "above": [b.text for b in close if -3 <= b.index - title.block.index < 0 and len(b.text) < _LINE],
        "close": [b.text for b in close if b is not title.block and len(b.text) < _LINE and not b.link_length],
    }
    if not evidence.metadata.claims("journal"):
        cited = [line for line in reading.surroundings.lines() if line.kind in ("self-citation", "cite", "claimed")]
        texts["citation"] = [line.text for line in cited[:4]]
    return texts


def _named_types(texts: list[str]) -> int:
    return WORK_TYPES.within(tokens(" | ".join([text[: 2 * _LINE] for text in texts])))


def _coded_types(reading: Reading) -> int:
    """By the names that BibTeX, COinS, schema.org and repositories have for them."""
    stated = [
        value
        for source, values in reading.evidence.metadata.claims("type").items()
        if source != "og"
        for value in values
    ]
    codes = {squeezed(value.rpartition("/")[2]) for value in stated}
    return sum([WORK_TYPES.bits[name] for name, known in table("type_codes").items() if not codes.isdisjoint(known)])
