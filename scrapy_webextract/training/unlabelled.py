"""A page's labels while they are being found, and the blocks that what is known does not settle."""

from scrapy_webextract.core.features.evidence import Evidence
from scrapy_webextract.core.features.hints import HINTS, hint_bits
from scrapy_webextract.core.features.observations import SHORT, Observation
from scrapy_webextract.core.features.prelabels import ABSTRACT, BODY, TITLE
from scrapy_webextract.core.page.model import FORMULA, HIDDEN, PRE
from scrapy_webextract.core.text import squeezed, tokens
from scrapy_webextract.core.text.words import CUES
from scrapy_webextract.training.examples import Expected

UNKNOWN = -1
OTHER = -2  # boilerplate, until it is known where it stands
_LEAST_FULL_TEXT = 2500  # characters
_PARAGRAPH = 150
_LINE = 60
_APART = hint_bits("reference related abstract affiliation overlay footer")


class Labels:
    def __init__(self, evidence: Evidence, expected: Expected) -> None:
        self.evidence, self.expected, self.seen = evidence, expected, evidence.seen
        self.words = [seen.words if seen.length <= SHORT else tokens(seen.block.text) for seen in self.seen]
        self.of = [OTHER] * len(self.seen)
        self.wanted: list[int] = []  # the positions of the snippets
        self.unwanted: set[int] = set()

    def positions(self, *labels: int) -> list[int]:
        return [position for position, label in enumerate(self.of) if label in labels]

    def head(self) -> range:
        """Where bylines and dates are at home: from just above the title to the start of the text."""
        text, title = self.positions(ABSTRACT, BODY), self.positions(TITLE)
        top = title[0] if title else text[0] - 6 if text else 0
        return range(top - 5, max(next((position for position in text if position > top), top), top + 4) + 2)


def doubt_unlabelled_text(labels: Labels) -> None:
    """What was not labelled must not be taught as boilerplate."""
    expected, seen = labels.expected, labels.seen
    if expected.get("kind", "article") != "article":
        doubtful = [p for p, one in enumerate(seen) if one.block.node.tag == "h1" or _is_paragraph(one)]
    elif labels.wanted:
        doubtful = _around_snippets(labels)
    else:
        doubtful = _rest_of_body(labels) if "body" in expected else _possible_body(labels)
    doubtful += [p for p, one in enumerate(seen) if one.within & (PRE | FORMULA)]  # which some labels leave out
    if "title" not in expected:
        doubtful += [p for p, one in enumerate(seen) if one.block.node.tag == "h1" or one.title_match > 0.5]
    if "abstract" not in expected:
        head = labels.head()
        doubtful += [p for p, one in enumerate(seen) if p in head and one.length > _LINE and not one.block.link_length]
        _doubt_opening(labels)
    for name in ("abstract_alt", "title_alt"):
        if translations := squeezed(str(expected.get(name) or "")):
            doubtful += [
                p for p, one in enumerate(seen) if one.length > 30 and squeezed(one.value)[12:60] in translations
            ]
    for position in doubtful:
        if labels.of[position] == OTHER and position not in labels.unwanted:
            labels.of[position] = UNKNOWN


def _doubt_opening(labels: Labels) -> None:
    """A body may have been labelled with its abstract or standfirst."""
    body, seen = labels.positions(BODY), labels.seen
    for position in body if labels.expected.get("paper") else ():
        if seen[position].section & CUES["abstract"] or seen[position].hints & HINTS["abstract"]:
            labels.of[position] = UNKNOWN
    if (
        body[2:]
        and seen[body[0]].length > _LINE
        and seen[body[0]].place.path not in {seen[p].place.path for p in body[1:]}
    ):
        labels.of[body[0]] = UNKNOWN


def _possible_body(labels: Labels) -> list[int]:
    seen, start = labels.seen, max(labels.positions(TITLE, ABSTRACT), default=0)
    prose = [p for p in labels.positions(OTHER) if p > start and _is_prose(seen[p])]
    is_long = sum(seen[p].length for p in prose) > _LEAST_FULL_TEXT
    is_full_text = (
        is_long or not labels.expected.get("abstract") or any(seen[p].section & CUES["introduction"] for p in prose)
    )
    return list(range(prose[0] - 1, prose[-1] + 1)) if prose and is_full_text else []


def _rest_of_body(labels: Labels) -> list[int]:
    """Much more prose that is marked up like the body says that the label stops short."""
    seen, body = labels.seen, labels.positions(BODY)
    paths, texts = {seen[p].place.path for p in body if len(labels.words[p]) > 25}, {seen[p].block.text for p in body}
    rest = [p for p in labels.positions(OTHER) if body and p > body[-1] and seen[p].place.path in paths]
    rest = [p for p in rest if _is_prose(seen[p]) and seen[p].block.text not in texts]
    return list(range(body[-1], rest[-1] + 1)) if len(rest) > 3 else []


def _around_snippets(labels: Labels) -> list[int]:
    """The blocks that share a container with the snippets, up to the first unwanted one after them."""
    seen, first, last = labels.seen, min(labels.wanted), max(labels.wanted)
    holders = (node for node in seen[first].block.node.lineage() if node.end > seen[last].block.index)
    container = next(node for node in holders if node.end - node.start > 1 or not node.parent)
    start = min([*labels.positions(TITLE), first] if labels.positions(TITLE) else [0])
    end = min((position for position in labels.unwanted if position > last), default=len(seen))
    return [
        p for p in range(start, end) if container.start <= seen[p].block.index < container.end or _is_paragraph(seen[p])
    ]


def _is_paragraph(seen: Observation) -> bool:
    return seen.length - seen.block.link_length > _PARAGRAPH and seen.block.link_length <= 40


def _is_prose(seen: Observation) -> bool:
    is_apart = (seen.hints | seen.place.near) & _APART or seen.section & CUES["references back"] or seen.within & HIDDEN
    return seen.length > 350 and seen.capitals < 0.45 and seen.sentences > 0 and not is_apart
