"""Which blocks are the running text."""

from collections import Counter
from itertools import takewhile
from typing import Final

import numpy as np

from scrapy_webextract.core.features.columns import Column
from scrapy_webextract.core.features.hints import hint_bits
from scrapy_webextract.core.features.observations import FULL_STOP
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.page.model import DIALOG, FOOTER, HEADING, HIDDEN, LIST, NAV, PRE, TABLE
from scrapy_webextract.core.text.words import CUES, words

_LIKELY: Final = 0.37  # a lost paragraph does more harm than a stray line
_POSSIBLE: Final = 0.08
_STRICTNESS: Final = 6  # of the confidence, fitted to out-of-fold results
_LEAST_FULL_TEXT: Final = 0.5
_LEAST_ONLY_TEXT: Final = 0.03
_BACK_MATTER: Final = 0.75  # the share of a paper after which its text may end
_PARAGRAPH: Final = 100  # characters
_SENTENCE: Final = 60
_MOST_LEFT_OVER: Final = 20  # blocks
_MARGINS: Final = FOOTER | NAV | DIALOG
_MAY_REPEAT: Final = PRE | TABLE | LIST
_BIOGRAPHY: Final = hint_bits("author bio")
_NOT_TEXT: Final = CUES["abstract keywords highlights references back comments related about"]
_SECTIONS: Final = CUES["introduction part"]


def bodies(reading: Reading) -> list[Candidate[list[int]]]:
    """The body as the positions of its blocks, with its confidence; none on a paper's landing page."""
    if "body" in reading.taught:
        return reading.taught["body"]
    taken = {*reading.positions("title")[:1], *reading.positions("abstract")}
    if reading.is_paper and not _has_full_text(reading):
        return []
    if not (positions := _positions(reading, taken)):
        return []
    body = Candidate(positions, "page", {}, positions)
    # How likely it is that nine tenths of it are right, from the F1 that the blocks' probabilities promise.
    lengths = reading.labelling.lengths
    expected = reading.labelling.body * lengths
    body.probability = float(2 * expected[positions].sum() / (expected.sum() + lengths[positions].sum())) ** _STRICTNESS
    return [body]


def _body_probabilities(reading: Reading) -> Column:
    """Paragraphs that were either abstract or body, and are left over below the abstract, are body."""
    labelling, seen = reading.labelling, reading.seen
    probabilities: Column = labelling.body.copy()
    if reading.is_paper and (abstract := reading.positions("abstract")):
        run = range(abstract[-1] + 1, min(abstract[-1] + _MOST_LEFT_OVER, len(seen)))
        left = list(takewhile(lambda p: min(labelling.body[p], labelling.abstract[p]) > _LIKELY / 2, run))
        if len(left) > 1 and seen[left[0]].place.path != seen[abstract[-1]].place.path:
            probabilities[left] = np.minimum(labelling.body[left] + labelling.abstract[left], 1)
    return probabilities


def _has_full_text(reading: Reading) -> bool:
    """Without an abstract, the prose may well be all that the page has to say, and must not be lost."""
    least = _LEAST_FULL_TEXT if "abstract" in reading.taken else _LEAST_ONLY_TEXT
    return any(one.probability > least for one in reading.ranked("full text", full_texts))


def full_texts(reading: Reading) -> list[Candidate[bool]]:
    """The prose on a paper's page, for the model to say whether it is the paper's text or the landing page's own."""
    labelling = reading.labelling
    body = _body_probabilities(reading)
    is_body = (body > _LIKELY) & (body > labelling.abstract)
    if not is_body.any():
        return []
    lengths, chosen = labelling.lengths[is_body], [reading.seen[p] for p in np.flatnonzero(is_body).tolist()]
    features = {
        "characters": float(lengths.sum()),
        "expected": float(body @ labelling.lengths),
        "paragraphs": int(np.count_nonzero(lengths > 2 * _PARAGRAPH)),
        "headings": sum([bool(seen.within & HEADING) for seen in chosen]),
        "sections": sum(
            [seen.is_label and bool(seen.opening & _SECTIONS) and not seen.section & _NOT_TEXT for seen in chosen]
        ),
        "mean": float(body[is_body].mean()),
        "abstract": float(labelling.abstract.max()),
        "abstract length": float((labelling.abstract - (body - labelling.body)) @ labelling.lengths),
        "share": float(lengths.sum() / labelling.lengths.sum()),
    }
    return [Candidate(True, "page", features, [int((body * labelling.lengths * is_body).argmax())])]


def _positions(reading: Reading, taken: set[int]) -> list[int]:
    labelling, seen = reading.labelling, reading.seen
    probabilities = _body_probabilities(reading)
    if reading.is_paper and "abstract" not in reading.taken:  # what was in doubt between the two must not be lost
        probabilities = np.minimum(probabilities + labelling.abstract, 1)
    probabilities[list(taken)] = 0
    probabilities[(reading.evidence.bits["within"] & _MARGINS > 0) & (probabilities < _LIKELY)] = 0
    probabilities[_is_beside_the_text(reading)] = 0
    probabilities[_adverts(reading)] = 0
    # A story has some text, even if none of it looks much like a story's.
    best = float(probabilities[labelling.lengths > min(_PARAGRAPH, labelling.lengths.max() - 1) // 2].max())
    least = _LIKELY if reading.is_paper else min(_LIKELY, max(0.6 * best, _POSSIBLE))
    chosen: set[int] = set(np.flatnonzero(probabilities > least).tolist())
    chosen.update([p - 1 for p in chosen if p - 1 not in chosen and p - 1 not in taken and _heads_text(reading, p - 1)])
    chosen.update([] if reading.is_paper else _overlooked(reading, chosen, probabilities))
    if chosen:
        chosen.update(_kin(reading, chosen, probabilities))
        chosen.update([] if reading.is_paper else [p for p in _opening(reading, min(chosen)) if p not in taken])
        chosen.update(_lines_beside(reading, range(min(chosen), reading.labelling.title_position, -1), taken))
        chosen.update(_lines_beside(reading, range(max(chosen), len(seen)), taken))
        chosen.update([p for p in range(min(chosen), max(chosen)) if seen[p].within & (PRE | HIDDEN) == PRE])
    positions = _without_copies(reading, sorted(chosen))
    while positions and seen[positions[-1]].within & HEADING:
        positions.pop()
    return positions


def _is_beside_the_text(reading: Reading) -> Column:
    """An author's biography, and a paper's thanks and declarations."""
    bits, lengths = reading.evidence.bits, reading.labelling.lengths
    is_beside: Column = (bits["hint"] | bits["near"]) & _BIOGRAPHY == _BIOGRAPHY
    if reading.is_paper:
        so_far = (reading.labelling.body * lengths).cumsum()
        is_beside |= (bits["section"] & CUES.bits["back"] > 0) & (so_far > _BACK_MATTER * so_far[-1])
    return is_beside


def _adverts(reading: Reading) -> list[int]:
    """A block that shares a box with nothing but the word "Advertisement"."""
    seen, labels = reading.seen, words("exhibits", "adverts")
    found = []
    for position in np.flatnonzero(reading.evidence.measures["words"][:-1] == 1).tolist():
        label, box = seen[position], seen[position + 1].block.node.parent
        if label.words[0] in labels and box and (box.start, box.end) == (label.block.index, label.block.index + 2):
            found.append(position + 1)
    return found


def _kin(reading: Reading, chosen: set[int], probabilities: Column) -> list[int]:
    """A text is taken whole: also the doubtful blocks that are marked up like its sure paragraphs."""
    first, last = min(chosen), max(chosen)
    paths = Counter([reading.seen[p].place.path for p in chosen if reading.seen[p].length > _PARAGRAPH])
    kin = []
    for position in np.flatnonzero((probabilities > _POSSIBLE) & (probabilities <= _LIKELY)).tolist():
        seen = reading.seen[position]
        is_prose = seen.length - seen.block.link_length > _PARAGRAPH
        is_line = first < position < last and not seen.block.link_length and probabilities[position] > _LIKELY / 2
        if paths[seen.place.path] > 1 and (is_prose or is_line) and not seen.section & _NOT_TEXT:
            kin.append(position)
    return kin


def _overlooked(reading: Reading, chosen: set[int], probabilities: Column) -> list[int]:
    """The prose of the body root, if it is doubtful but far outweighs what was chosen."""
    root, seen, lengths = reading.evidence.structure.root, reading.seen, reading.labelling.lengths
    prose = [
        position
        for position in np.flatnonzero((probabilities > _POSSIBLE) & (lengths > _PARAGRAPH // 2)).tolist()
        if root and root.start <= seen[position].block.index < root.end and not seen[position].section & _NOT_TEXT
    ]
    return prose if lengths[prose].sum() > 3 * lengths[list(chosen)].sum() else []


def _opening(reading: Reading, first: int) -> list[int]:
    """Sentences that stand with the title and are no standfirst open the body."""
    labelling, seen, title = reading.labelling, reading.seen, reading.labelling.title_position
    beside = [
        p for p in range(title + 1, min(first, title + 5)) if seen[p].block.node.parent is seen[title].block.node.parent
    ]
    sentences = [
        p for p in beside if seen[p].ending == FULL_STOP and seen[p].capitals < 0.5 and seen[p].length > _SENTENCE
    ]
    return [p for p in sentences if labelling.body[p] + labelling.abstract[p] > _POSSIBLE]


def _lines_beside(reading: Reading, outwards: range, taken: set[int]) -> list[int]:
    """Prose that only line breaks part from the paragraph at which `outwards` starts."""
    seen, others = reading.seen, {*taken, *reading.positions("author"), *reading.positions("date")}

    def goes_with_it(position: int) -> bool:
        line = seen[position]
        is_prose = line.length - line.block.link_length > _SENTENCE and line.capitals < 0.5
        return is_prose and line.block.node is seen[outwards.start].block.node and position not in others

    return list(takewhile(goes_with_it, outwards[1:]))


def _without_copies(reading: Reading, positions: list[int]) -> list[int]:
    """Pages repeat paragraphs for other screen sizes, or as pull quotes."""
    first: dict[str | int, int] = {}
    for position in positions:
        block = reading.seen[position].block
        may_repeat = len(block.text) <= _PARAGRAPH or block.within & _MAY_REPEAT
        first.setdefault(position if may_repeat else block.text, position)
    return list(first.values())


def _heads_text(reading: Reading, position: int) -> bool:
    seen = reading.seen[position]
    if position <= reading.labelling.title_position or seen.block.link_length or not seen.within & HEADING:
        return False
    return bool(seen.opening & _SECTIONS or reading.labelling.body[position] > 0.2)
