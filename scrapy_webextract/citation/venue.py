"""The journal, its ISSNs and its publisher, from a page's visible text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from scrapy_webextract.citation.locator import Locator, read_locator
from scrapy_webextract.citation.surroundings import Surroundings, is_named
from scrapy_webextract.citation.vocabulary import says
from scrapy_webextract.page import Block
from scrapy_webextract.page.model import HEADING
from scrapy_webextract.text import tokens

_ISSN = re.compile(r"(?<![\w-])(\d{4})[-–‐ ]?(\d{3}[\dXx])(?![\d-])")
_DATE_AT_END = re.compile(
    r"[\s,.;(]+(?:\d{1,2} )?(?:(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.? )?\(?\d{4}\b.*"
)
_CRUMB = re.compile(r" ?[>»›|] ?| / ")
_BOOK_MARKS = re.compile(r"《([^《》]{2,40})》")
_EDGES = " \t.,;:>»›|/\"“”'’()[]-–—?"
_MOST_MASTHEAD_BLOCKS = 200
_ENOUGH_VOTES = 3
_PUBLISHED_BY = re.compile(r"(?:[Pp]ublished by|[Ll]icensee) (?:the )?([A-Z][^|;©]{2,100})")
_COPYRIGHT = re.compile(r"©[\s\d,–-]{0,16}(?:Copyright )?[\s\d,–-]{0,16}(?:by )?(?:[Tt]he )?([A-Z][^|;©]{2,100})")
_END_OF_NAME = re.compile(
    r"(?<=\w\w)\.(?: |$)|,? (?:All [Rr]ights|on behalf|unless|under|in |for (?=[a-z])|\(|\d{4}|[-–|] )"
)


def find_issns(values: Iterable[str]) -> list[str]:
    """Those with the right check digit, each once."""
    found = (f"{first}-{second.upper()}" for value in values for first, second in _ISSN.findall(value))
    return [issn for issn in dict.fromkeys(found) if _weighted_sum(issn) % 11 == 0]


def _weighted_sum(issn: str) -> int:
    return sum((8 - place) * (10 if char == "X" else int(char)) for place, char in enumerate(issn.replace("-", "")))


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
    masthead = around.blocks[max(0, around.anchor - _MOST_MASTHEAD_BLOCKS) : around.anchor]
    initials = {key[0] for key in votes} | {"t"}
    standing = [b.text for b in masthead if len(b.text) < 120 and b.text[0].lower() in initials] + site_names
    alone = {_key(name): name for text in standing if (name := _journal_name(text))}
    for key in list(votes):
        longer = [other for other in {**names, **alone} if len(other) > len(key) and _shortens(key, other)]
        if longer and key not in alone:
            votes[longer[0]] += votes.pop(key)
    for key in votes:
        votes[key] += key in alone
    key, count = votes.most_common(1)[0]
    return (names.get(key) or alone[key]) if count >= _ENOUGH_VOTES else None


def _journal_mentions(around: Surroundings, locators: list[tuple[int, Locator]]) -> Iterator[tuple[str, int]]:
    for _, value in around.labelled("journal", around.near):
        yield _before_numbers(value), 3
    cited = {block.index for block, _ in around.self_citations}
    for index, locator in locators:
        if marked := _BOOK_MARKS.search(around.blocks[index].text):
            yield marked[1], 3
        elif name := _CRUMB.split(_before_numbers(locator.before).strip(_EDGES))[-1]:
            yield name, 3 if index in cited or locator.pages else 2
        elif locator.volume and index:
            yield around.blocks[index - 1].text, 2 if index <= around.anchor else 1
    for block in around.near:
        if len(block.text) < 120 and block.index != around.title_index and around.distance(block) < 40:
            if name := _named_part(block):
                yield name, 2
            elif marked := _BOOK_MARKS.match(block.text):
                yield marked[1], 2
    for block in around.blocks[max(0, around.anchor - _MOST_MASTHEAD_BLOCKS) : around.anchor]:
        if (
            block.within & HEADING
            and len(block.text) < 120
            and (block.node.tag == "h1" or says(block.text, "periodical"))
        ):
            yield block.text, 1 + says(block.text, "periodical")


def _named_part(block: Block) -> str:
    if is_named(block.node, "journal_classes"):
        return _before_numbers(block.text)
    return "".join(
        text for text, node in block.runs[:12] if node is not block.node and is_named(node, "journal_classes")
    )


def _before_numbers(text: str) -> str:
    locator = read_locator(text)
    return _DATE_AT_END.sub("", locator.before if locator else text)


def _journal_name(text: str) -> str | None:
    name = " ".join(text.split()).strip(_EDGES + "《》")
    name += ")" * (name.count("(") > name.count(")"))
    is_name = (
        2 < len(name) < 150 and name[0].isalpha() and not re.search(r"\d{3}|[:;] .*[:;] |et al\b|^\w+ (?:on|in)$", name)
    )
    if not is_name or (says(name, "navigation") and not (says(name, "periodical") and len(name.split()) > 3)):
        return None
    return name if len(tokens(name)) > 1 or not says(name, "periodical") else None


def _key(name: str) -> str:
    return " ".join(tokens(name)).removeprefix("the ")


def _shortens(short: str, full: str) -> bool:
    """Whether each word opens a word of the full name, in order, and only small words are passed over."""
    pending = short.split()[::-1]
    for word in full.split():
        if pending and word.startswith(pending[-1]):
            pending.pop()
        elif len(word) > 3:
            return False
    return not pending


def shown_publisher(around: Surroundings) -> str | None:
    lines = around.containing("publishe", "licensee") + around.near
    for _, value in around.labelled("publisher", lines):
        if len(value) < 100 and (value[0].isupper() or not value.isascii()) and not says(value, "navigation"):
            return _organisation(value)
    for block in lines:
        if (match := _PUBLISHED_BY.search(block.text)) and not around.is_foreign(block.node):
            return _organisation(match[1])
    for block in around.containing("©"):
        if (match := _COPYRIGHT.search(block.text)) and says(name := _organisation(match[1]), "press"):
            return name
    return None


def _organisation(text: str) -> str:
    return _END_OF_NAME.split(text, maxsplit=1)[0].strip(" ,")
