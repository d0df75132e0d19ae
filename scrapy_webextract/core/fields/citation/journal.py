"""The journal, proceedings or book that holds a paper: from metadata, or else the likeliest name on the page."""

import re
from typing import Final

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.features.columns import Features, named_bits
from scrapy_webextract.core.features.genre import CITING, WORK_TYPES
from scrapy_webextract.core.features.hints import names_of
from scrapy_webextract.core.features.lexicon import NAME, ORDINARY
from scrapy_webextract.core.fields.citation.locator import read_locator
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.fields.surroundings import DIGIT, Line, Surroundings
from scrapy_webextract.core.fields.title import split_at_separators
from scrapy_webextract.core.page.model import HEADING, ITALIC
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.words import CUES, any_of

_LEAST: Final = 0.3
_WHOLES: Final = ("journal", "book", "meeting")
_EDGES: Final = " \t.,;:>»›|/\"“”'’[]-–—?(《》，。：；•·"
_CRUMB: Final = re.compile(r" ?[>»›|•·\t] ?| [/–—-] |; ")
_REMARK: Final = re.compile(r"\[[^\[\]]{0,150}\]?|\((?:19|20)\d\d\)|\bhttps?://\S+|\b(?:doi|DOI|ISSN)\b.*")
_LEAD: Final = re.compile(
    r"^(?:.{0,120}\((?:[Ee]ds?|Hrsg|[Oo]rgs?|dir)\.?\)[,.:]? |(?:Published i|I)n:? (?=[A-Z])|.{3,24}[:：] ?(?=\D))"
)
_SENTENCE_END: Final = re.compile(r"(?<=\w{5})\. |, (?=\d|[a-z]+\.|[A-Z][a-z]+ \d)| \((?=\d)|[,，] ?(?=\d)")
_BOOK_MARKS: Final = re.compile(r"《([^《》]{2,40})》")
_HOLDER: Final = re.compile(r"©(?: ?(?:[Cc]opyright|\d{4}[-–,.]?|by\b))*+ ?([^|;©.]{4,100})")
_NO_NAME: Final = re.compile(r"\d{5}|[:;] .*[:;] |, [A-Z]\b|et al\b|[…@=]")
_NAMED_SO: Final = re.compile(any_of("citation", "journal_classes").replace(r"\-", "[-_]{1,2}"))
_TELLING: Final = CITING.bits["periodical"]
_OF_A_WHOLE: Final = WORK_TYPES["conference-paper"]
_LONGEST: Final = 180  # characters
_MOST_NAMES: Final = 24
_CLOSE: Final = 4  # blocks from the title and byline
_MASTHEAD: Final = 4  # blocks
_FOOT: Final = 12


def read_journal(reading: Reading, article: Article) -> None:
    for field in () if "journal" in reading.taught else _WHOLES:
        if name := reading.take_claim(field, str):
            article.journal, reading.sources["journal"] = name, reading.sources.pop(field)
            return
    if reading.is_paper or "journal" in reading.taught:
        article.journal = reading.take("journal", reading.ranked("journal", journal_candidates), _LEAST)


def journal_candidates(reading: Reading) -> list[Candidate[str]]:
    around = reading.surroundings
    found: dict[str, Candidate[str]] = {}
    title = _key(around.title[:_LONGEST])
    for text, way, line in _mentions(around, reading):
        name = _as_name(text)
        if not name or not (key := _key(name)) or key == title:
            continue
        if key not in found and len(found) < _MOST_NAMES:
            found[key] = Candidate(name, f"page ({way})", around.describe(line), around.positions(line))
        if key in found:
            features = found[key].features
            features[way], features["mentions"] = 1, features.get("mentions", 0) + 1
    host = (around.page.url or "").partition("//")[2].partition("/")[0].replace("-", "")
    of_page: Features = {f"page has: {line.kind}": 1 for line in around.lines()}
    of_page["page has: volume"] = any("before numbers" in one.features for one in found.values())
    of_page |= named_bits("page names", WORK_TYPES.within(tokens(" ".join(_typed_lines(reading)))), WORK_TYPES.bits)
    for key, candidate in found.items():
        fuller = [other for other in found if len(other) > len(key) and _shortens(key, other)]
        shorter = [found[other] for other in found if len(other) < len(key) and _shortens(other, key)]
        candidate.features |= of_page | _of_name(candidate.value, key, reading) | {
            "shortens another": len(fuller),
            "is shortened": len(shorter),
            "is shortened before numbers": any("before numbers" in one.features for one in shorter),
            "inside another": sum([key in other for other in found]) - 1,
            "around another": sum([other in key for other in found]) - 1,
            "inside title": key in title,
            "in host": key.replace(" ", "") in host or (key.count(" ") > 1 and _initials(key) in host),
            "echoes": len(around.containing(candidate.value, 12)),
        }  # fmt: skip
    return list(found.values())


def _typed_lines(reading: Reading) -> list[str]:
    stated = [value for values in reading.evidence.metadata.claims("type").values() for value in values]
    return stated + [pair.value[:80] for name in ("type", "degree") for pair in reading.evidence.pairs.under(name)[:3]]


def _mentions(around: Surroundings, reading: Reading) -> list[tuple[str, str, Line]]:
    """Each text that may be the name, with the way in which the page gives it."""
    found = [(text, way, line) for line in around.lines() for text, way in _in_line(line, around)]
    sure = [mention for mention in found if mention[1] != "close"]
    site = Line("", "site")
    metadata, page = reading.evidence.metadata, around.page
    sure += [(part, "site name", site) for part in split_at_separators(metadata.claimed("site") or "")[:2]]
    if not metadata.scholarly_tags:
        sure += [(values[0], "script", site) for values in metadata.scripted("journal")[:1]]
    sure += [(image.get("alt").removesuffix(" logo"), "logo", site) for image, _ in page.images[:2]]
    headings = [block for block in page.blocks[: around.anchor] if block.within & HEADING]
    for block in dict.fromkeys([*headings[:2], *page.blocks[: min(_MASTHEAD, around.anchor)]]):
        if len(block.text) > 12 or block.within & HEADING:
            sure.append((block.text, "masthead", Line(block.text, "masthead", block)))
    for block in page.blocks[-_FOOT:]:
        if "©" in block.text and (holder := _HOLDER.search(block.text)):
            sure.append((holder[1], "copyright", Line(block.text, "foot", block)))
    return sure + [mention for mention in found if mention[1] == "close"]


def _in_line(line: Line, around: Surroundings) -> list[tuple[str, str]]:
    text, block = line.text, line.block
    if line.kind == "title tag":
        return [(_before_numbers(part), "title tag") for part in split_at_separators(text.replace(": ", " | "))[-4:]]
    found = [(name, "book marks") for name in _BOOK_MARKS.findall(text)[:1]]
    cites = line.kind in ("self-citation", "cite", "claimed", "journal", "meeting")
    locator = read_locator(text) if DIGIT.search(text) else None
    if locator and line.kind != "address":
        crumbs = [crumb for crumb in _CRUMB.split(text[: locator.start]) if _as_name(crumb)]
        found += [(name, "before numbers") for name in [locator.name, *crumbs[::-1][:2]]]
        found.append((_CRUMB.split(text[locator.end :].rpartition("): ")[2].strip(_EDGES))[0], "after numbers"))
        if block and block.index and not crumbs and block.index - 1 != around.anchor:
            found.append((around.blocks[block.index - 1].text, "above numbers"))
    if cites:
        whole = _LEAD.sub("", text.strip(_EDGES))
        found += [(_SENTENCE_END.split(whole)[0], "opens citation"), (_before_numbers(whole), "in citation")]
    if block is None or line.kind == "volume":
        return found
    if cites or locator:
        found += [(run, "italic") for run, node in block.runs[:20] if node.within & ITALIC]
    if line.kind == "near" and not locator and len(text) < _LONGEST:
        found += _in_plain_line(line, around)
    return found


def _in_plain_line(line: Line, around: Surroundings) -> list[tuple[str, str]]:
    assert line.block
    block, words = line.block, tokens(line.text)
    if len(words) > 1 and (CITING.within(words) & _TELLING or WORK_TYPES.within(words) & _OF_A_WHOLE):
        parts = [_LEAD.sub("", part) for part in _CRUMB.split(line.text)[-3:]]
        return [(name, "telling word") for part in parts for name in {part: 0, _SENTENCE_END.split(part)[0]: 0}]
    if around.distance(block) > 3 * _CLOSE:
        return []
    if any(_NAMED_SO.search(names_of(node).lower()) for node in (block.node, block.runs[0][1])):
        return [(line.text, "class name")]
    return [(_LEAD.sub("", _CRUMB.split(line.text)[-1]), "close")] if around.distance(block) <= _CLOSE else []


def _before_numbers(text: str) -> str:
    locator = read_locator(text) if DIGIT.search(text) else None
    return text[: locator.start] if locator else text


def _as_name(text: str) -> str:
    """Empty if it cannot be one."""
    name = " ".join(_REMARK.sub(" ", text[: 2 * _LONGEST]).split()).strip(_EDGES).lstrip(")")
    name = re.sub(
        r"^\d{4}[a-z]?[.,]? (?=\w+\.)|[.,;，] ?(?:\w+\.? )?(?:\d\d?,? )?(?:19|20)\d\d\b[^A-Z]*$", "", name
    ).strip(_EDGES)
    name += ")" * (name.count("(") > name.count(")"))
    has_letters = sum([char.isalpha() for char in name[:12]]) > 2
    return name if has_letters and len(name) < _LONGEST and not _NO_NAME.search(name) else ""


def _of_name(name: str, key: str, reading: Reading) -> Features:
    words, known = key.split(), reading.labelling.model.lexicon.entries
    entries = [known.get(word, 0) for word in words]
    features: Features = {
        "characters": len(name),
        "tokens": len(words),
        "full stops": name.count("."),
        "name commas": name.count(","),
        "numbers": sum([word[0].isdigit() for word in words]),
        "capitalised": sum([word[0].isupper() for word in name.split()]) / len(words),
        "upper": name.isupper(),
        "named": sum([entry & NAME for entry in entries]) / len(words),
        "ordinary": sum([bool(entry & ORDINARY) for entry in entries]) / len(words),
    }
    features |= named_bits("says", CITING.within(words), CITING.bits)
    features |= named_bits("names", WORK_TYPES.within(words), WORK_TYPES.bits)
    return features | named_bits("has cue", CUES.within(words), CUES.bits)


def _key(name: str) -> str:
    return " ".join(tokens(name)).removeprefix("the ")


def _initials(key: str) -> str:
    return "".join([word[0] for word in key.split() if len(word) > 2 and word not in ("the", "and", "for")])


def _shortens(short: str, full: str) -> bool:
    """Whether each word opens a word of the full name, in order, and only small words are passed over."""
    if short[0] != full[0] or short == _initials(full):
        return short[0] == full[0] and len(short) > 2
    pending = short.split()[::-1]
    for word in full.split():
        if pending and _contracts(pending[-1], word):
            pending.pop()
        elif len(word) > 3:
            return False
    return not pending


def _contracts(short: str, word: str) -> bool:
    """As in "Acad." and "Natl."."""
    return word.startswith(short) or (len(short) > 3 and word.startswith(short[:-1]) and word.endswith(short[-1]))
