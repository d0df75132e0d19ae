"""The title, from blocks and from metadata."""

import re
from heapq import nlargest
from typing import Final

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.features.columns import Features, named_bits
from scrapy_webextract.core.features.evidence import Evidence
from scrapy_webextract.core.features.genre import CITING, WORK_TYPES
from scrapy_webextract.core.features.lexicon import NAME, TOWARDS_TITLE
from scrapy_webextract.core.features.pairs import PAIR_LABELS
from scrapy_webextract.core.features.prelabels import BYLINE, TITLE
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.model.files import Model
from scrapy_webextract.core.model.labelling import Labelling
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page import Block
from scrapy_webextract.core.page.blocks import shown
from scrapy_webextract.core.page.model import BOLD, HEADING, ITALIC, LINK, SUB, SUP, Run
from scrapy_webextract.core.text import plain, squeezed, tokens
from scrapy_webextract.core.text.languages import guess_language
from scrapy_webextract.core.text.scripts import HAN_RANGE, LazyPattern

_SPACED_SEPARATOR: Final = r"\s+(?:[-–—|·•»«:/~>]|::|--)\s+|\s?[|｜_]\s?"
_SEPARATOR: Final = re.compile(_SPACED_SEPARATOR)
_HAN_SEPARATOR: Final = LazyPattern(rf"{_SPACED_SEPARATOR}|(?<=[{HAN_RANGE}])\s?[-—－]+\s?")
_MARKS: Final = "*†‡§¶☆★⁎∗¤ "
_NOTICE: Final = re.compile(r"©|[Cc]opyright ?[©\d]|title ?= ?[{\"]")  # or a line of BibTeX
_LAST_REMARK: Final = re.compile(r" (?:\[[^\[\]]{3,120}\]|\((?:19|20)\d\d\))$")
# A paper's number or kind: "[P3-07]", "TU4.2:", "12." or "Poster:"
_NUMBER: Final = re.compile(
    r"[\[(【][A-Z\d][\w.-]{1,14}[\])】] ?|[A-Z]{0,6}[ -]?\d[\w.-]{0,10}(?:[:.)]| [-–—|/]) |[A-Z]\w{2,9}: "
)
_LAST_DASH: Final = re.compile(r"(?: [-–—|]|,? [Bb]y) [^–—|]{5,60}$")  # before the author's name
_TITLE_LABEL: Final = PAIR_LABELS["title"]
_LIKELIEST: Final = 4
_LEAST_MARGINAL: Final = 0.002
_LEAST: Final = 0.02
_LEAST_TO_LABEL_AGAIN: Final = 0.3
_POSSIBLE_PAPER: Final = 0.05
_LINE: Final = 600  # characters
_SUBTITLE: Final = 200


def read_title(reading: Reading, article: Article) -> None:
    article.title = reading.take("title", titles(reading), _LEAST)


def read_around_title(evidence: Evidence, model: Model, options: Options) -> Reading:
    """Everything is measured from the title, so the page is labelled again if the first guess at that was wrong."""
    reading = Reading(first := Labelling(evidence, model), options)
    ranked = titles(reading)
    shown = ranked[0].positions if ranked and ranked[0].probability > _LEAST_TO_LABEL_AGAIN else []
    if not shown or (first.guessed_title in shown and first.title_position in shown):
        return reading
    position = first.title_position if first.title_position in shown else shown[0]
    again = Reading(Labelling(evidence, model, position), options)
    again.rankings["title"] = ranked
    return again


def titles(reading: Reading) -> list[Candidate[str]]:
    return reading.ranked("title", title_candidates)


def title_candidates(reading: Reading) -> list[Candidate[str]]:
    found: dict[str, Candidate[str]] = {}
    marginals = reading.labelling.marginals[:, TITLE]
    for position in _positions(reading):
        forms = _forms(reading, position)
        for text, form in forms:
            features = {form: 1, "marginal": float(marginals[position])} | _of_cut(text, forms, reading)
            _add(found, Candidate(text, "page", features, [position]))
    for source, claimed in reading.evidence.claimed.titles.items():
        for number, title in enumerate(claimed):
            for text, cut in _without_site(plain(title)):
                _add(found, Candidate(text, f"metadata ({source})", {source: 1 + cut + 4 * number}))
    for key, one in found.items():
        if (
            "citation" in one.features and "with next" in one.features and not one.features.get("adds: translation")
        ):  # the tag confirms the subtitle
            found = {key: one}
            break
    _compare(found, reading)
    _describe(found, reading)
    for name in ("titling", "of the topic"):
        most = max([one.features[name] for one in found.values()], default=0)
        for one in found.values():
            one.features[f"{name} beside best"] = one.features[name] - most
    return list(found.values())


def title_text(block: Block) -> str:
    """A block's text without footnote marks."""
    runs = [run for run in block.runs if not (run[1].within & SUP and _is_mark(run[0], run[1].within & ~block.within))]
    while runs and (runs[-1][0].isspace() or (runs[-1][1].within & SUP and _follows_word(runs))):
        runs.pop()
    return plain("".join([text for text, _ in shown(runs)])).rstrip(_MARKS) or block.text


def split_at_separators(text: str) -> list[str]:
    return _separator(text).split(text)


def _positions(reading: Reading) -> list[int]:
    marginals = reading.labelling.marginals[:, TITLE]
    likeliest: list[int] = (-marginals).argsort(kind="stable")[:_LIKELIEST].tolist()
    marked = [
        position
        for position, seen in enumerate(reading.seen)
        if (seen.title_match > 0.7 or seen.block.node.tag == "h1" or seen.labels & _TITLE_LABEL) and marginals[position]
    ]
    positions = [
        *[position for position in likeliest if marginals[position] > _LEAST_MARGINAL],
        *nlargest(_LIKELIEST, marked, key=marginals.item),
    ]
    if reading.labelling.paper_probability > _POSSIBLE_PAPER and "citation" not in reading.evidence.claimed.titles:
        headings = [p for p, seen in enumerate(reading.seen) if seen.within & HEADING and not seen.is_label]
        headings = [p for p in headings if reading.seen[p].length > 12 and not reading.seen[p].block.link_length]
        positions += [p for p in _above_bylines(reading) + headings[:_LIKELIEST] if marginals[p]]
    return [p for p in dict.fromkeys(positions) if not _NOTICE.match(reading.seen[p].block.text)]


def _of_cut(text: str, forms: list[tuple[str, str]], reading: Reading) -> Features:
    """What a form has that a shorter one of the same line lacks, or lacks that the whole line has."""
    features: Features = {}
    whole, known = forms[0][0], reading.labelling.model.lexicon.entries
    shorter = [(other, form) for other, form in forms if len(other) < len(text) and other in text]
    for side, longer, kept in [("lacks", whole, text)] * (text in whole != text) + [
        ("adds", text, one) for one, _ in shorter[:1]
    ]:
        rest = longer.replace(kept, " ")
        entries = [known.get(word, 0) for word in tokens(rest)] or [0]
        features[f"{side}: share"] = 1 - len(kept) / len(longer)
        features[f"{side}: names"] = sum([entry & NAME for entry in entries]) / len(entries)
        features[f"{side}: titling"] = sum([entry >> TOWARDS_TITLE for entry in entries])
        features[f"{side}: digits"] = any(char.isdigit() for char in rest)
        features[f"{side}: translation"] = len(rest) > 15 and guess_language(rest) != guess_language(kept)
    return features | {f"has form: {form}": 1 for _, form in shorter}


def _above_bylines(reading: Reading) -> list[int]:
    """A paper's title may be marked up as any text, and be known only by the names under it."""
    personal = reading.labelling.personal
    signed = [p for p, seen in enumerate(reading.seen) if personal[p] > 0.45 or seen.labels & PAIR_LABELS["author"]]
    likeliest = int(reading.labelling.marginals[:, BYLINE].argmax())
    above = [p - back for p in (likeliest, *signed[:3]) for back in (0, 1, 2) if p >= back]
    return [p for p in above if reading.seen[p].length > 8 and personal[p] < 0.45]


def _add(found: dict[str, Candidate[str]], candidate: Candidate[str]) -> None:
    if (key := squeezed(candidate.value)) and (first := found.setdefault(key, candidate)) is not candidate:
        first.features = candidate.features | first.features
        first.positions += [position for position in candidate.positions if position not in first.positions]


def _compare(found: dict[str, Candidate[str]], reading: Reading) -> None:
    """Adds how each candidate's letters lie to those of the others."""
    labelling, sources = reading.labelling, reading.evidence.claimed.titles
    likeliest = reading.seen[labelling.title_position]
    best = squeezed(likeliest.value[:_LINE])
    claims = {key: len(sources.keys() & one.features.keys()) for key, one in found.items()}
    claimed = {key for key, count in claims.items() if count > 1 or "citation" in found[key].features}
    whole = {key for key, one in found.items() if "whole" in one.features}
    of_page: Features = {f"has: {source}": 1 for source in sources}
    of_page["best is claimed"] = likeliest.title_match
    of_page["most claims"] = max(claims.values(), default=0)
    of_page["most claims of shown"] = max([claims[key] for key in whole], default=0)
    for key, candidate in found.items():
        around = [other for other in found if key in other]
        inside = [other for other in found if other in key]
        candidate.features |= of_page | {
            "claims": claims[key],
            "inside best": len(key) / len(best) if key in best else 0,
            "around best": len(best) / len(key) if best in key else 0,
            "inside others": len(around) - 1,
            "around others": len(inside) - 1,
            "of claimed": max([len(key) / len(other) for other in around if other in claimed], default=0),
            "holds claimed": max([len(other) / len(key) for other in inside if other in claimed], default=0),
            "within shown": any(other in whole and other != key for other in around),
        }


def _describe(found: dict[str, Candidate[str]], reading: Reading) -> None:
    evidence = reading.evidence
    sites, lexicon, topic = evidence.claimed.site_keys, reading.labelling.model.lexicon, reading.labelling.topic
    known = lexicon.entries
    lines = "\n".join([block.text for block in evidence.page.blocks if 10 < len(block.text) < _LINE])
    searched = [squeezed(block.text[:_LINE]) for block, _ in evidence.structure.titles[:3]]
    address = set(tokens((evidence.page.url or "").partition("//")[2].partition("/")[2][:300]))
    for key, candidate in found.items():
        text, words = candidate.value, tokens(candidate.value)
        echoes = lines.count(text[-60:])
        candidate.features |= {
            "characters": len(text),
            "tokens": len(words),
            "copies": len(candidate.positions),
            "separators": len(split_at_separators(text)) - 1,
            "is site": any(key in site for site in sites),
            "holds site": any(site in key for site in sites),
            "echoes": echoes,
            "cited": echoes and echoes - lines.count(text[-60:] + "\n"),
            "searched": 3 - searched.index(key) if key in searched else 0,
            "is cut": text.endswith(("...", "…")),
            "in address": len(address.intersection(words)) / len(words or key),
            "has issn": "issn" in words,
            "numbers": sum([word.isdigit() for word in words]),
        }
        titling = [known.get(word, 0) >> TOWARDS_TITLE for word in words]
        candidate.features["titling"], candidate.features["least titling"] = sum(titling), min(titling, default=0)
        candidate.features["of the topic"] = len(topic.intersection(rare := lexicon.rare(words))) / (len(rare) + 1)
        if reading.labelling.paper_probability > _POSSIBLE_PAPER:
            candidate.features |= named_bits("says", CITING.within(words), CITING.bits)
            candidate.features |= named_bits("names", WORK_TYPES.within(words), WORK_TYPES.bits)


def _is_mark(text: str, within: int) -> bool:
    return bool(within & LINK) or not text.strip(_MARKS + ",#")


def _follows_word(runs: list[Run]) -> bool:
    """A raised character after a whole word is a footnote's; after "m" or "10" it is an exponent."""
    return len(runs) > 1 and runs[-2][0][-4:].isalpha() and runs[-1][0].strip().isalnum()


def _forms(reading: Reading, position: int) -> list[tuple[str, str]]:
    """A block's text, and what it gives without a kicker or with the subtitle that follows."""
    seen = reading.seen[position]
    block = seen.block
    is_labelled = seen.labels & _TITLE_LABEL and len(seen.value) < seen.length
    text = seen.value.rstrip(_MARKS) or seen.value if is_labelled else title_text(block)
    forms = [(text, "whole")]
    is_paper = reading.labelling.paper_probability > _POSSIBLE_PAPER
    if is_paper and (number := _NUMBER.match(text)):
        forms.append((text[number.end() :], "after number"))
    if is_paper and " = " in text:  # as a catalogue gives a translation
        forms.append((text.partition(" = ")[0], "before equals"))
    if is_paper and (dash := _LAST_DASH.search(text, 15)):
        forms.append((text[: dash.start()], "before dash"))
    if is_paper and " / " in text:  # a catalogue's statement of responsibility may follow
        forms.append((text.partition(" / ")[0], "before slash"))
        forms = forms[1:] if text.endswith(".") else forms
    if is_paper and (remark := _LAST_REMARK.search(text, 20)):
        forms.append((text[: remark.start()], "before remark"))
    parts = [plain(part) for part, _ in block.runs if part.strip()]
    has_notation = any(node.within & ~block.within & (ITALIC | SUB) for _, node in block.runs)
    if 1 < len(parts) <= 3 and block.within & HEADING and not has_notation:
        forms.append((max(parts, key=len), "longest part"))
        if len(parts) == 2 and parts[0][-1:].isalnum():
            forms.append((": ".join(parts), "parted"))
    if is_paper and block.cells and not is_labelled:
        forms.append((max([cell.text for cell in block.cells], key=len), "longest cell"))
    if is_paper and len(parts) > 1 and len(parts[0]) > 10 and not (is_labelled or block.cells or has_notation):
        forms.append((parts[0].rstrip(".,"), "first part"))
    for other in (
        (position - 1, position + 1)
        if reading.labelling.marginals[position, TITLE] > 0.1 or position == reading.labelling.title_position
        else ()
    ):
        if 0 <= other < len(reading.seen) and reading.seen[other].length < _SUBTITLE:
            beside = reading.seen[other].block
            first, second = (text, beside.text) if other > position else (beside.text, text)
            joint = " " if beside.node is block.node or not first[-1].isalnum() or second[0] in "—–-(（:" else ": "
            forms.append((first + joint + second, "with next" if other > position else "with previous"))
    if is_paper and seen.has_date and seen.length > _SUBTITLE // 2:  # the title may stand only in its citation
        styled = [plain(part) for part, node in block.runs if node.within & ~block.within & (BOLD | ITALIC)]
        forms += [(max(styled, key=len).rstrip("."), "in citation")] if styled else []
    return forms


def _without_site(title: str) -> list[tuple[str, int]]:
    """A claimed title whole (0), without its last part (1), without several (2), and without its first (3)."""
    separators = list(_separator(title).finditer(title))[-4:]
    forms = [(title, 0), *[(title[: one.start()], 1 + bool(n)) for n, one in enumerate(separators[::-1])]]
    return forms + [(title[one.end() :], 3) for one in separators[:1] + separators[-1:]]


def _separator(text: str) -> re.Pattern[str]:
    return _HAN_SEPARATOR() if not text.isascii() and max(text) > "\u3000" else _SEPARATOR
