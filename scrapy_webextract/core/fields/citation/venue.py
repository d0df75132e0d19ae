"""The journal, its ISSNs and its publisher, from a page's visible text."""

import re
from collections import Counter
from collections.abc import Iterator

from scrapy_webextract.core.fields.citation.locator import Locator, read_locator
from scrapy_webextract.core.fields.citation.surroundings import DIGIT, Surroundings, is_named, parted
from scrapy_webextract.core.fields.citation.vocabulary import label, says
from scrapy_webextract.core.page import Block
from scrapy_webextract.core.page.model import CAPTION, FIGURE, FOOTER, HEADING
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.dates import DateReader
from scrapy_webextract.core.text.identifiers import find_issns
from scrapy_webextract.core.text.words import words

_PERIODICAL = words("citing", "periodical")
_NO_NAMES = _PERIODICAL | words("citing", "vague")
_DATES = DateReader(None, None)
_CRUMB = re.compile(r" ?[>»›|] ?| / ")
_REMARK = re.compile(r"\[[^\[\]]{0,150}\]?")
_BOOK_MARKS = re.compile(r"《([^《》]{2,40})》")
_EDGES = " \t.,;:>»›|/\"“”'’()[]-–—?"
_MOST_MASTHEAD_BLOCKS = 200
_FOOT = 15  # blocks
_ENOUGH_VOTES = 3
_PUBLISHED_BY = re.compile(r"(?:[Pp]ublished by|[Ll]icensee) (?:the )?([A-Z][^|;©]{2,100})")
_HOLDER = re.compile(r"©(?: ?(?:[Cc]opyright|\d{4}[-–,.]?|by\b))*+ ?([A-Z][^|;©]{2,100})")
_END_OF_NAME = re.compile(
    r"(?<=\w\w)\.(?: |$)|, (?!Inc|Ltd|LLC|and )"
    r"|,? (?:All [Rr]ights|on behalf|unless|under|in |or |(?:and )?its |for (?=[a-z])|\(|\d{4}|[-–|] )"
)


def shown_issns(around: Surroundings) -> list[str]:
    lines = []
    for block in around.containing("issn"):
        if not around.is_foreign(block.node):
            text = " ".join(b.text for b in around.blocks[block.index : block.index + 1 + (len(block.text) < 25)])
            lines += [after[:40] for after in re.split("issn", text, flags=re.I)[1:]]
    issns = find_issns(lines)
    return issns if len(issns) <= 3 else []  # more are a publisher's list of journals


def shown_journal(around: Surroundings, locators: list[tuple[int, Locator]], site_names: list[str]) -> str | None:
    """Each way in which pages name their journal casts votes; an abbreviation votes for the name that it shortens."""
    votes: Counter[str] = Counter()
    names: dict[str, str] = {}
    for text, weight in _journal_mentions(around, locators):
        if (
            (name := _journal_name(text))
            and (key := _key(name))
            and key not in _key(around.title[:300]) * (len(key) > 30)
        ):
            votes[key] += weight
            names.setdefault(key, name)
    if not votes:
        return None
    leaders = [key for key, _ in votes.most_common(2)]
    found = around.containing(*(names[key].split()[0].rstrip(".") for key in leaders), limit=150)
    lines = dict.fromkeys(found + around.near)
    initials = {key[0] for key in leaders} | {"t"}
    standing = [b.text for b in lines if len(b.text) < 120 and b.text[0].lower() in initials]
    standing += [*site_names, *_CRUMB.split(around.page.title[:500])]
    standing += [alt for image, _ in around.page.images[:10] if 2 < len(alt := image.attrs.get("alt", "")) < 120]
    alone = {_key(text): text for text in reversed(standing)}
    for key in leaders:
        longer = (other for other in {**names, **alone} if len(other) > len(key) and _shortens(key, other))
        if full := next((other for other in longer if other in names or key not in alone), None):
            votes[full] += votes.pop(key, 0)
    times_alone = Counter(map(_key, standing))
    for key in votes:
        votes[key] += min(times_alone[key], 2) + says(key, "periodical")
    key, count = votes.most_common(1)[0]
    return (names.get(key) or _journal_name(alone[key])) if count >= _ENOUGH_VOTES else None


def _journal_mentions(around: Surroundings, locators: list[tuple[int, Locator]]) -> Iterator[tuple[str, int]]:
    for _, value in around.labelled("journal", only_near=True):
        yield _before_numbers(value), 3
    cited = {block.index for block, _ in around.self_citations}
    for index, locator in locators:
        if marked := _BOOK_MARKS.search(around.blocks[index].text):
            yield marked[1], 3
        elif name := _CRUMB.split(_before_date(locator.before).strip(_EDGES))[-1]:
            yield name, 3 if index in cited or locator.pages else 2
        elif (after := around.blocks[index].text.rpartition("): ")[2]) and _opens_as_periodical(after):
            yield after, 3  # "Vol. 1 No. 2 (2022): Journal of ..."
        elif locator.volume:
            above = (
                _before_date(block.text)
                for block in reversed(around.blocks[max(0, index - 3) : index])
                if not around.anchor <= block.index <= around.head_end
            )
            yield next(filter(_journal_name, above), ""), 2 if index < around.anchor else 1
    for block in around.near:
        if len(block.text) < 120 and block.index != around.title_index and around.distance(block) < 40:
            if name := _named_part(block):
                yield name, 2
            elif marked := _BOOK_MARKS.match(block.text):
                yield marked[1], 2
            elif _opens_as_periodical(block.text) and around.is_own(block):
                yield _before_numbers(block.text), 1
    for block in around.blocks[max(0, around.anchor - _MOST_MASTHEAD_BLOCKS) : around.anchor]:
        if block.within & HEADING and len(block.text) < 120 and says(block.text, "periodical"):
            yield block.text, 1


def _opens_as_periodical(text: str) -> bool:
    return len(text) > 15 and not _PERIODICAL.isdisjoint(text[:40].lower().split()[:2])


def _named_part(block: Block) -> str:
    if is_named(block.node, "journal_classes"):
        return _before_numbers(parted(block))
    return "".join(
        text for text, node in block.runs[:12] if node is not block.node and is_named(node, "journal_classes")
    )


def _before_numbers(text: str) -> str:
    locator = read_locator(text)
    return _before_date(locator.before if locator else text)


def _before_date(text: str) -> str:
    date = next(_DATES.find(text), None)
    return text[: date.start] if date else text


def _journal_name(text: str) -> str | None:
    opening, colon, rest = text.replace("\t", ": ").partition(": ")
    if colon and len(opening) < 30 and (label("journal").fullmatch(opening) or says(opening, "navigation")):
        text = rest
    name = " ".join(_REMARK.sub(" ", text[:300]).split()).strip(_EDGES + "《》")
    name += ")" * (name.count("(") > name.count(")"))
    is_name = (
        2 < len(name) < 150
        and name[0].isalpha()
        and not re.search(
            r"[ .]\d{1,3}\W?$|\d{5}|^doi\b|[:;] .*[:;] |, .*, (?!and )|, [A-Z]\b| > |et al\b|[…：@]|^\w+ (?:on|in)$",
            name,
        )
    )
    if not is_name or (says(name, "navigation") and not (says(name, "periodical") and len(name.split()) > 3)):
        return None
    return None if _NO_NAMES.issuperset(name.lower().split()) or (DIGIT.search(name) and read_locator(name)) else name


def _key(name: str) -> str:
    return " ".join(tokens(name)).removeprefix("the ")


def _shortens(short: str, full: str) -> bool:
    """Whether each word opens a word of the full name, in order, and only small words are passed over."""
    if short == "".join(word[0] for word in full.split() if len(word) > 3):
        return len(short) > 2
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


def shown_publisher(around: Surroundings) -> str | None:
    """By a label, by "published by", or else the holder of the copyright if that is a press or a society."""
    for _, value in around.labelled("publisher"):
        if len(value) < 100 and (value[0].isupper() or not value.isascii()) and not says(value, "navigation"):
            return _organisation(value)
    lines = [block for block in around.containing("published by", "licensee", "©") if not around.is_foreign(block.node)]
    for block in lines:
        if (match := _PUBLISHED_BY.search(block.text)) and _is_proper_name(name := _organisation(match[1])):
            return name
    for block in lines:
        # The notice at the foot of the page is the site's, which may only host the article.
        is_elsewhere = block.within & (FIGURE | CAPTION | FOOTER) or block.index > len(around.blocks) - _FOOT
        if is_elsewhere or not (match := _HOLDER.search(block.text)):
            continue
        if _is_proper_name(name := _organisation(match[1])) and says(name, "press"):
            return name
    return None


def _organisation(text: str) -> str:
    return _END_OF_NAME.split(text, maxsplit=1)[0].strip(" ,")


def _is_proper_name(text: str) -> bool:
    return not any(word.islower() and len(word) > 3 for word in text.split())
