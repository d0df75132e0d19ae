"""Finding the rules that give a field's corrected values on the pages of one template."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, product

from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.fields.taught import as_value, ruled_candidates
from scrapy_webextract.core.model.rules import CONSTANT, DIGITS, EDGE, INSTALLED, SHAPES, Line, Lines, Rule
from scrapy_webextract.core.page.model import LIST, NAV
from scrapy_webextract.core.text import squeezed
from scrapy_webextract.core.text.scripts import is_unspaced
from scrapy_webextract.training.examples import Expected
from scrapy_webextract.training.grading import Grade, grade

_TOKEN = re.compile(r"\d+|[^\W\d_]+| ?[^ ] ?| ", re.S)
_LABEL = re.compile(r"[^\W\d][\W_]{0,3}$")  # a word just before a value
_LETTERS_OR_DIGITS = re.compile(r"\d+|[^\W\d_]+")
_TEXTS = ("piece", "text")
_MOST_BEFORE, _MOST_AFTER = 4, 3  # tokens of context
_MOST_MENTIONS = 12  # of a value on a page
_MOST_PROPOSERS = 12  # pages
# Of rules that read the corrected pages equally well, the one with the least of these is likeliest to hold on others.
_LABELLED, _WHOLE_LINE, _UNLABELLED = 0.5, 1.0, 2.0
_NOT_FIRST, _BY_HEADING = 2.0, 0.3
_PER_BLOCK_FROM_TITLE, _PER_CHARACTER = 0.1, 0.02
_OUTSIDE_BLOCKS = 10  # the distance at which the head and the address count
_IN_A_MENU = 30  # blocks that are added to it; a menu names the current issue


@dataclass
class CorrectedPage:
    untaught: Reading
    lines: Lines
    expected: Expected
    labels: list[int]  # of its blocks
    title_index: int


Grades = list[Grade | None]  # of one rule on each page; None where it finds nothing


def learn_rules(name: str, pages: list[CorrectedPage]) -> list[Rule]:
    """Each page that is not yet right proposes rules. The one that helps most goes first or last."""
    rules: list[Rule] = []
    so_far: Grades = [None] * len(pages)
    empty = [grade(name, None, page.expected) for page in pages]

    def cost(grades: Grades) -> int:
        return sum(without if one is None else one for one, without in zip(grades, empty, strict=True))

    proposers = (page for number, page in enumerate(pages) if empty[number] and so_far[number] is not Grade.EXACT)
    for page in islice(proposers, _MOST_PROPOSERS):
        best = rules, so_far
        for rule in _proposals(name, page, pages):
            own = [_grade(name, rule, one) for one in pages]
            right = sum(one is not None and one <= Grade.NEAR for one in own)
            rule = replace(rule, confidence=round((right + 1) / (len(own) - own.count(None) + 2), 3))
            for trial in ([*rules, rule], _either(so_far, own)), ([rule, *rules], _either(own, so_far)):
                if cost(trial[1]) < cost(best[1]):
                    best = trial
            if not cost(best[1]):
                break
        rules, so_far = best
    if any(rule.kind == INSTALLED for rule in rules):
        return rules
    # Where no rule finds anything, the installed model answers: on other sites, and on this one if it is mostly right.
    own = [_grade(name, Rule(INSTALLED), page) for page in pages]
    is_wanted = 2 * own.count(Grade.EXACT) > len(pages) or any(rule.kind == CONSTANT for rule in rules)
    if is_wanted and cost(_either(so_far, own)) <= cost(so_far):
        return [*rules, Rule(INSTALLED)]
    return [*rules, Rule(INSTALLED, site=site)] if (site := _site_of(pages)) else rules


def is_exact(name: str, rule: Rule, pages: list[CorrectedPage]) -> bool:
    return all(_grade(name, rule, page) is (Grade.EXACT if page.expected[name] else None) for page in pages)


def _grade(name: str, rule: Rule, page: CorrectedPage) -> Grade | None:
    found = ruled_candidates(name, [rule], page.lines, page.untaught)
    return grade(name, found[0].value, page.expected) if found else None


def _either(first: Grades, second: Grades) -> Grades:
    return [other if one is None else one for one, other in zip(first, second, strict=True)]


def _proposals(name: str, page: CorrectedPage, pages: list[CorrectedPage]) -> Iterator[Rule]:
    """The likeliest to hold first."""
    risks: dict[Rule, float] = {}
    for place, line, found in _mentions(name, page):
        for rule in _around(name, place, line, found):
            matches = page.lines.matches(rule)
            if (mention := (found[0], line.index)) in matches:
                number = matches.index(mention)
                for match in (number, number - len(matches)) if number else (0,):
                    risks.setdefault(counted := replace(rule, match=match), _risk(counted, _distance(line, page)))
    yield from sorted(risks, key=risks.__getitem__)
    if name == "journal":
        yield from _constant(page.expected[name], pages)
    yield Rule(INSTALLED)


def _mentions(name: str, page: CorrectedPage) -> list[tuple[str, Line, re.Match[str]]]:
    """Where the page has the value, in any case and with any punctuation. The nearest to the title come first."""
    wanted = as_value(name, page.expected[name])
    if not (parts := _LETTERS_OR_DIGITS.findall(wanted)):
        return []
    words = [f"0*{part.lstrip('0') or 0}" if part.isdecimal() else re.escape(part) for part in parts]
    if name == "pages" and len(parts) > 1 and parts[-1].isdecimal():
        words[-1] = r"\d+"  # "239-44"
    first, last = wanted.index(parts[0]), wanted.rindex(parts[-1]) + len(parts[-1])
    opening, ending = (f"(?:{re.escape(marks)})?" for marks in (wanted[:first], wanted[last:]))
    pattern = re.compile(rf"(?<!\d){opening}" + r"[\W_]{0,4}".join(words) + rf"{ending}(?!\d)", re.I)
    mentions = [
        (place, line, found)
        for place, lines in page.lines.by_place.items()
        for line in lines
        for found in pattern.finditer(line.text)
    ]
    return sorted(mentions, key=lambda mention: _distance(mention[1], page))[:_MOST_MENTIONS]


def _around(name: str, place: str, line: Line, found: re.Match[str]) -> Iterator[Rule]:
    before, after = (
        _TOKEN.findall(DIGITS.sub("0", part)) for part in (line.text[: found.start()], line.text[found.end() :])
    )
    befores = dict.fromkeys("".join(before[-count:]) for count in range(1, _MOST_BEFORE + 1))
    afters = dict.fromkeys("".join(after[:count]) for count in range(_MOST_AFTER + 1))
    kinds = _TEXTS if name in ("title", "journal") else SHAPES
    for kind, opening, ending in product(kinds, [*befores, ""], afters):
        if kind not in _TEXTS or (opening and ending):
            for heading in dict.fromkeys(("", line.heading if opening.startswith(EDGE) else "")):
                yield Rule(kind, place, heading, opening, ending)


def _distance(line: Line, page: CorrectedPage) -> int:
    if line.index < 0:
        return _OUTSIDE_BLOCKS
    block = page.untaught.evidence.page.blocks[line.index]
    is_in_menu = block.link_length and block.within & (NAV | LIST)
    return abs(line.index - page.title_index) + (_IN_A_MENU if is_in_menu else 0)


def _risk(rule: Rule, distance: int) -> float:
    if is_unspaced(rule.after[:1] or " "):  # a unit; in Chinese the word before a number is the unit of another
        vagueness = 0.0
    elif _LABEL.search(rule.heading + rule.before):
        vagueness = _LABELLED
    else:
        vagueness = _WHOLE_LINE if rule.before == rule.after == EDGE else _UNLABELLED
    return (
        vagueness
        + _NOT_FIRST * bool(rule.match)
        + _BY_HEADING * bool(rule.heading)
        + _PER_BLOCK_FROM_TITLE * distance
        + _PER_CHARACTER * (len(rule.before + rule.after) + SHAPES.index(rule.kind))
    )


def _constant(journal: str, pages: list[CorrectedPage]) -> Iterator[Rule]:
    """Many sites share a template, so a name that no line gives is bound to what its pages have in common."""
    own = [page for page in pages if squeezed(page.expected["journal"] or "") == squeezed(journal)]
    site = _site_of(own)
    if sum(page.lines.is_of_site(site) for page in pages) == len(own):
        yield Rule(CONSTANT, value=journal, site=site)


def _site_of(pages: list[CorrectedPage]) -> str:
    marks = (page.lines.address_marks | page.lines.claimed_marks for page in pages)
    return "\n".join(sorted(set.intersection(*marks)))
