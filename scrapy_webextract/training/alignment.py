"""Finding a page's known fields among its blocks."""

from collections import Counter

from scrapy_webextract.core.fields.byline_markup import Byline
from scrapy_webextract.core.label.clues import SHORT, Clue
from scrapy_webextract.core.label.evidence import Evidence
from scrapy_webextract.core.label.hints import HINTS
from scrapy_webextract.core.label.prelabels import ABSTRACT, AFTER, BEFORE, BETWEEN, BODY, BYLINE, DATE, TITLE
from scrapy_webextract.core.page.model import HEADING, HIDDEN, NAV, PRE
from scrapy_webextract.core.text import plain, tokens
from scrapy_webextract.core.text.bylines import split_names
from scrapy_webextract.core.text.names import name_key, name_parts
from scrapy_webextract.core.text.words import CUES
from scrapy_webextract.training.examples import Expected
from scrapy_webextract.training.judging import is_named, is_right, overlap, runs

UNKNOWN = -1
_OTHER = -2  # boilerplate, until it is known where it stands
_RUN = 4  # words
_LEAST_FULL_TEXT = 2500  # characters


def align(evidence: Evidence, expected: Expected) -> list[int]:
    """A label for each clue, or UNKNOWN where what is expected does not settle it."""
    return _Alignment(evidence, expected).labels


class _Alignment:
    def __init__(self, evidence: Evidence, expected: Expected) -> None:
        self.evidence, self.expected, self.clues = evidence, expected, evidence.clues
        self.words = [clue.words if len(clue.block.text) <= SHORT else tokens(clue.block.text) for clue in self.clues]
        self.labels = [_OTHER] * len(self.clues)
        self._passage(expected.get("abstract"), ABSTRACT)
        self._passage(expected.get("body"), BODY)
        self._snippets()
        self.title = self._title()
        text = self._positions(ABSTRACT, BODY)
        # Where bylines and dates are at home: from just above the title to the start of the text.
        top = self.title if self.title is not None else text[0] - 6 if text else 0
        self.head = range(top - 5, max(next((p for p in text if p > top), top), top + 4) + 2)
        self._field("author", BYLINE, [p for p in range(len(self.clues)) if self._names_author(p)])
        self._field("date", DATE, [p for p, clue in enumerate(self.clues) if self._states_date(clue)])
        self._doubt_unlabelled_text()
        fields = self._positions(TITLE, ABSTRACT, BODY) or [len(self.clues)]
        for position in self._positions(_OTHER):
            self.labels[position] = BEFORE if position < fields[0] else BETWEEN if position < fields[-1] else AFTER

    def _positions(self, *labels: int) -> list[int]:
        return [position for position, label in enumerate(self.labels) if label in labels]

    def _passage(self, text: str | None, label: int) -> None:
        if not text:
            return
        words = tokens(text)
        left, lines = runs(words, _RUN), Counter(tuple(tokens(line)) for line in text.splitlines())
        joined = f" {' '.join(words)} "
        free = self._positions(_OTHER)
        # Each stretch of the text is used once, by the likeliest of its copies.
        shares = {p: runs(self.words[p], _RUN) for p in free if len(self.words[p]) >= 2 * _RUN}
        shares = {p: own for p, own in shares.items() if (own & left).total() >= 0.5 * own.total()}
        kin = Counter(self.clues[p].place.path for p in shares)
        for position in sorted(
            shares,
            key=lambda p: (
                bool(self.clues[p].within & (HIDDEN | NAV)),
                -kin[self.clues[p].place.path] if label == BODY else 0,
                -len(self.words[p]) // 10,
            ),
        ):
            if (shares[position] & left).total() >= 0.5 * shares[position].total():
                left.subtract(shares[position])
                self.labels[position] = label
            elif label == ABSTRACT:
                self.labels[position] = _OTHER if self.expected.get("body") else UNKNOWN
        long = self._positions(label)
        for position in free:
            own = self.words[position]
            if 0 < len(own) < 2 * _RUN and f" {' '.join(own)} " in joined:
                is_line = lines[tuple(own)] > 0
                inside = long and long[0] < position < long[-1]
                beside = any(self.labels[p] == label for p in (position - 1, position + 1) if 0 <= p < len(self.labels))
                if (
                    (is_line and (inside or beside or not long))
                    or (beside and (inside or len(own) > 2 or self.clues[position].opening & CUES["part"]))
                    or (inside and len(own) > 2 and not self.clues[position].block.link_length)
                ):
                    self.labels[position] = label

    def _snippets(self) -> None:
        """Blocks with a wanted snippet are body, and so are their kin between them."""
        wanted = [plain(snippet) for snippet in self.expected.get("with", ())]
        self.unwanted = {
            p
            for p, c in enumerate(self.clues)
            if any(plain(s) in c.block.text for s in self.expected.get("without", ()))
        }
        self.wanted = [
            min(hits, key=lambda p: (bool(self.clues[p].within & (HIDDEN | NAV)), self.clues[p].block.link_length > 20))
            for snippet in wanted
            if (hits := [p for p, clue in enumerate(self.clues) if snippet in clue.block.text])
        ]
        if self.wanted:
            paths = {self.clues[p].place.path for p in self.wanted}
            parents = {self.clues[p].block.node.parent for p in self.wanted}
            for position, clue in enumerate(self.clues):
                between = min(self.wanted) <= position <= max(self.wanted)
                is_kin = clue.place.path in paths and (
                    between
                    or (
                        position < min(self.wanted) and clue.block.node.parent in parents and len(clue.block.text) > 150
                    )
                )
                is_heading = between and clue.within & HEADING and clue.block.node.parent in parents
                if (
                    (is_kin or is_heading)
                    and position not in self.unwanted
                    and (position in self.wanted or clue.block.link_length < 0.7 * len(clue.block.text))
                ):
                    self.labels[position] = BODY

    def _title(self) -> int | None:
        if not (title := self.expected.get("title")):
            return None
        wanted = runs(tokens(title), 1)
        start = next(iter(p for p in self._positions(ABSTRACT, BODY) if len(self.words[p]) > 25), len(self.clues))
        scores = {}
        for position, clue in enumerate(self.clues):
            if (
                clue.words
                and len(self.words[position]) <= 2 * wanted.total() + 2
                and any((word,) in wanted for word in clue.words[:3])
            ):
                likeness = overlap(runs(self.words[position], 1), wanted)
                if likeness > (0.45 if clue.block.node.tag == "h1" else 0.7):
                    looks = (
                        (clue.block.node.tag == "h1")
                        + bool(clue.within & HEADING)
                        + 0.5 * bool(clue.own & HINTS["title"])
                    )
                    aside = bool(clue.within & (HIDDEN | NAV)) + (position > start) + 0.3 * bool(clue.block.link_length)
                    scores[position] = 2 * likeness + looks - 1.5 * aside - abs(start - position) / 300
        best = max(scores, key=scores.__getitem__, default=None)
        if best is not None:
            self.labels[best] = TITLE
        return best

    def _names_author(self, position: int) -> bool:
        authors, clue = self.expected.get("author") or (), self.clues[position]
        if self.labels[position] in (TITLE, ABSTRACT) or (
            len(clue.block.text) > SHORT and clue.capitals < 0.5 and not clue.own & HINTS["author"]
        ):
            return False
        if not hasattr(self, "author_words"):
            self.author_words = {word for name in authors for word in (*tokens(name), *name_parts(name))}
            self.author_keys = set(map(name_key, authors))
        if self.author_words.isdisjoint(self.words[position]) and not any(
            name in clue.block.text for name in authors[:3]
        ):
            return False
        names = split_names(Byline(clue.block).text, self.evidence.dates, self.evidence.language)
        right = sum(
            name_key(n.text) in self.author_keys or any(is_named(n.text, one) for one in authors[:50])
            for n in names[:30]
        )
        return right > 0 and (len(self.words[position]) < 30 or right > 0.3 * len(names[:30]) + 0.5)

    def _states_date(self, clue: Clue) -> bool:
        if not (clue.has_date and self.expected.get("date")) or len(clue.block.text) > SHORT:
            return False
        if clue.opening & CUES["updated history copyright"] and not clue.cues & CUES["published"]:
            return False
        return any(is_right("date", found.value, self.expected) for found in self.evidence.dates.find(clue.block.text))

    def _field(self, name: str, label: int, hits: list[int]) -> None:
        free = (_OTHER, UNKNOWN)
        if name not in self.expected or (self.expected[name] and not hits):
            hint = HINTS["author" if label == BYLINE else "date"]
            for position in self._positions(_OTHER):
                clue = self.clues[position]
                looks_so = clue.has_date if label == DATE else clue.capitals > 0.5 or clue.cues & CUES["by author"]
                if position in self.head and (looks_so or clue.own & hint):
                    self.labels[position] = UNKNOWN
            return
        hits = (
            [
                p
                for p in hits
                if self.labels[p] in free
                or (self.labels[p] == BODY and len(self.words[p]) < 12 + 20 * (self.evidence.language == "zh"))
            ]
            if hits
            else []
        )
        near = [p for p in hits if p in self.head and not self.clues[p].section & CUES["references"]]
        if label == DATE:
            near += [p for p in hits if self.clues[p].cues & CUES["published online"] and len(self.words[p]) < 20][:2]
        if not near and hits:
            first = min(hits, key=lambda p: abs(p - self.head.start))
            near = [
                p
                for p in hits
                if self.clues[p].place.path == self.clues[first].place.path
                and abs(p - first) < 3 * len(self.expected[name])
            ]
        for position in hits:
            if position in near:
                self.labels[position] = label
            elif self.labels[position] == _OTHER and not (self.clues[position].place.far | self.clues[position].own) & (
                HINTS["reference"] | HINTS["related"] | HINTS["comment"]
            ):
                self.labels[position] = UNKNOWN

    def _doubt_unlabelled_text(self) -> None:
        """What was not labelled must not be taught as boilerplate."""
        expected, clues, labels = self.expected, self.clues, self.labels
        if expected.get("kind", "article") != "article":
            doubtful = [
                p
                for p, clue in enumerate(clues)
                if clue.block.node.tag == "h1" or len(clue.block.text) - clue.block.link_length > 150
            ]
        elif self.wanted:
            doubtful = self._around(self.wanted)
        elif "body" not in expected:
            start = max(self._positions(TITLE, ABSTRACT), default=0)
            prose = [p for p in self._positions(_OTHER) if p > start and _is_prose(clues[p])]
            has_full_text = sum(len(clues[p].block.text) for p in prose) > _LEAST_FULL_TEXT or not expected.get(
                "abstract"
            )
            has_full_text = has_full_text or any(clues[p].section & CUES["introduction"] for p in prose)
            doubtful = list(range(min(prose) - 1, max(prose) + 1)) if prose and has_full_text else []
        else:
            doubtful = self._rest_of_body()
        doubtful += [p for p, clue in enumerate(clues) if clue.within & PRE]  # some labels leave code out
        if self.title is None and "title" not in expected:
            doubtful += [p for p, clue in enumerate(clues) if clue.block.node.tag == "h1" or clue.title_match > 0.5]
        if "abstract" not in expected:
            body = self._positions(BODY)
            doubtful += [
                p
                for p in self.head
                if 0 <= p < len(clues) and len(clues[p].block.text) > 60 and not clues[p].block.link_length
            ]
            for position in body:
                if self.evidence.is_scholarly and (
                    clues[position].section & CUES["abstract"] or clues[position].own & HINTS["abstract"]
                ):
                    labels[position] = UNKNOWN
            # A first paragraph that is set apart from the rest may be a standfirst.
            if (
                body[2:]
                and len(clues[body[0]].block.text) > 60
                and clues[body[0]].place.path not in {clues[p].place.path for p in body[1:]}
            ):
                labels[body[0]] = UNKNOWN
        for position in doubtful:
            if labels[position] == _OTHER and position not in self.unwanted:
                labels[position] = UNKNOWN

    def _rest_of_body(self) -> list[int]:
        """Much more prose that is marked up like the body says that the label stops short."""
        body = self._positions(BODY)
        paths = {self.clues[p].place.path for p in body if len(self.words[p]) > 25}
        texts = {self.clues[p].block.text for p in body}
        rest = [p for p in self._positions(_OTHER) if body and p > body[-1] and self.clues[p].place.path in paths]
        rest = [p for p in rest if _is_prose(self.clues[p]) and self.clues[p].block.text not in texts]
        return list(range(body[-1], rest[-1] + 1)) if len(rest) > 3 else []

    def _around(self, wanted: list[int]) -> list[int]:
        """The blocks that share a container with the snippets, up to the first unwanted one after them."""
        first, last = (self.clues[p].block for p in (min(wanted), max(wanted)))
        container = next(
            n
            for n in first.node.lineage()
            if n.holder is n and n.end > last.index and (n.end - n.start > 1 or not n.parent)
        )
        end = min((p for p in self.unwanted if p > max(wanted)), default=len(self.clues))
        start = min(self.title if self.title is not None else 0, min(wanted))
        return [
            p
            for p in range(start, end)
            if container.start <= self.clues[p].block.index < container.end
            or (len(self.clues[p].block.text) > 150 and not self.clues[p].block.link_length > 40)
        ]


def _is_prose(clue: Clue) -> bool:
    apart = (
        HINTS["reference"]
        | HINTS["related"]
        | HINTS["abstract"]
        | HINTS["affiliation"]
        | HINTS["overlay"]
        | HINTS["footer"]
    )
    is_apart = (clue.own | clue.place.near) & apart or clue.section & CUES["references back"] or clue.within & HIDDEN
    return len(clue.block.text) > 350 and clue.capitals < 0.45 and clue.sentences > 0 and not is_apart
