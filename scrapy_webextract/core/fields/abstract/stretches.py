"""The stretches of blocks that could be an abstract."""

from itertools import dropwhile
from typing import Final

from scrapy_webextract.core.features.observations import FULL_STOP, Observation
from scrapy_webextract.core.features.pairs import PAIR_LABELS
from scrapy_webextract.core.fields.abstract.wording import (
    ABSTRACT_LABELS,
    PART_CUES,
    is_heading,
    label_length,
    without_control,
)
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.page.model import HEADING, HIDDEN
from scrapy_webextract.core.text.languages import guess_language
from scrapy_webextract.core.text.words import CUES

Stretch = tuple[str, list[int]]  # how it was found, and its positions

HEADING_CUE: Final = CUES["abstract"]
_STOPS: Final = CUES["abstract highlights references back"]
_NO_PART: Final = CUES["keywords references back introduction"]
_KEYWORDS: Final = CUES["keywords"]
_HISTORY: Final = CUES["history updated copyright"]
_OTHER_LABELS: Final = sum([PAIR_LABELS[name] for name in ("keywords", "cite", "doi", "publisher", "journal")])
_LEVELS: Final = (("sure", 0.7), ("likely", 0.4), ("possible", 0.1))
_MOST_BLOCKS: Final = 40
_MOST_SEEDS: Final = 3
_MOST_HEADINGS: Final = 4
_MOST_PARAGRAPHS: Final = 8
_PROSE: Final = 0.4
_LEAST_SEED: Final = 25  # characters
_PARAGRAPH: Final = 100


def stretches(reading: Reading) -> list[Stretch]:
    """Ways to cut an abstract out of the page: by probability, by container, and by what follows a heading."""
    seen, probabilities = reading.seen, reading.labelling.abstract
    levels = [(name, set((probabilities > least).nonzero()[0].tolist())) for name, least in _LEVELS]
    likely: list[int] = (probabilities > max(0.02, 0.1 * probabilities.max())).nonzero()[0].tolist()
    seeds = [p for p in sorted(likely, key=lambda p: -probabilities[p]) if seen[p].length > _LEAST_SEED]
    found: list[Stretch] = []
    for _ in range(_MOST_SEEDS):
        seed = next((seed for seed in seeds if not stops(seen[seed])), -1)
        if seed < 0:
            break
        grown = [(name, _grown(seen, seed, members)) for name, members in levels]
        found += [("single", [seed]), *grown, *_by_structure(seen, seed, reading.is_paper)]
        seeds = [other for other in seeds if other not in grown[1][1]]
    headings = [position for position, one in enumerate(seen) if _opens_abstract(one)]
    found += [("section", _section(seen, at + seen[at].is_label)) for at in headings[:_MOST_HEADINGS]]
    if reading.is_paper:
        found += [] if headings and levels[0][1] else _opening_prose(reading)
        values = [p for p, one in enumerate(seen) if one.pair and one.labels & ABSTRACT_LABELS and not one.pair.number]
        found += [("value", _section(seen, at)) for at in values[:_MOST_HEADINGS] if seen[at].length > _PARAGRAPH // 2]
        found = _with_whole_parts(found, seen)
    # A colon may have a cell of its own.
    found = [(way, list(dropwhile(lambda p: not seen[p].words, positions))) for way, positions in found]
    return [stretch for stretch in found if stretch[1]]


def _with_whole_parts(found: list[Stretch], seen: list[Observation]) -> list[Stretch]:
    """A structured abstract goes on while its parts look alike, even under "Summary" or "Significance"."""
    whole = []
    for way, positions in found:
        headings = [position for position in positions if is_heading(seen[position])]
        if len(headings) > 1 and seen[headings[0]].section & HEADING_CUE:
            positions = positions + _further_parts(seen, headings, positions[-1])
        whole.append((way, positions))
    return whole


def _further_parts(seen: list[Observation], headings: list[int], last: int) -> list[int]:
    heading, text = seen[headings[-1]], seen[last]
    further: list[int] = []
    titles = {seen[position].block.text for position in headings}
    while last + 2 < len(seen) and len(further) < _MOST_PARAGRAPHS:
        next_heading, next_text = seen[last + 1], seen[last + 2]
        is_alike = (next_heading.place.path, next_text.place.path) == (heading.place.path, text.place.path)
        is_other = next_heading.opening & _NO_PART or next_heading.block.text in titles
        is_lay = next_heading.opening & CUES.bits["highlights"] and len(next_heading.words) > 1
        if (
            not is_alike
            or is_other
            or is_lay
            or next_heading.length > _PARAGRAPH // 2
            or next_text.length < _LEAST_SEED
        ):
            break
        further, last = [*further, last + 1, last + 2], last + 2
    return further


def _opening_prose(reading: Reading) -> list[Stretch]:
    """An abstract without a heading looks like any text: it is one of the first runs of like paragraphs."""
    labelling, seen = reading.labelling, reading.seen
    is_prose = (labelling.abstract + labelling.body > _PROSE) & (labelling.lengths > _PARAGRAPH // 2)
    members = {
        p
        for p in is_prose.nonzero()[0][:_MOST_BLOCKS].tolist()
        if p > labelling.title_position and not is_heading(seen[p])
    }
    found: list[Stretch] = []
    while members and len(found) < _MOST_SEEDS:
        first = min(members)
        run = [first]
        while run[-1] + 1 in members and _is_kin(seen[first], seen[run[-1] + 1]):
            run.append(run[-1] + 1)
        members.difference_update(run)
        if len(run) <= _MOST_PARAGRAPHS and not stops(seen[first]):
            found.append((f"prose {len(found)}", run))
    return found


def _is_kin(first: Observation, other: Observation) -> bool:
    return other.place.path == first.place.path and not (stops(other) or _is_translation(first, other))


def _by_structure(seen: list[Observation], seed: int, is_paper: bool) -> list[Stretch]:
    nearby = [p for p in range(max(seed - _MOST_BLOCKS, 0), min(seed + _MOST_BLOCKS, len(seen))) if _is_text(seen[p])]
    lineage = seen[seed].block.node.lineage() if is_paper else ()
    ranges = dict.fromkeys([(node.start, node.end) for node in lineage if 1 < node.end - node.start <= _MOST_BLOCKS])
    found = [
        (f"container {level}", _grown(seen, seed, {p for p in nearby if start <= seen[p].block.index < end}))
        for level, (start, end) in enumerate(list(ranges)[:2])
    ]
    if is_paper:
        found.append(("kin", _grown(seen, seed, {p for p in nearby if seen[p].place.path == seen[seed].place.path})))
    if seen[seed].section & HEADING_CUE:
        found.append(("outline", _grown(seen, seed, {p for p in nearby if seen[p].section & HEADING_CUE})))
    return found


def _opens_abstract(seen: Observation) -> bool:
    is_cued = seen.opening & HEADING_CUE and not seen.block.link_length
    return bool(is_cued) and (seen.is_label or label_length(seen.block.text) > 0)


def _is_teaser(seen: Observation) -> bool:
    ending = seen.block.text[-25:]
    return ("…" in ending or "..." in ending) and without_control(ending) != ending


def stops(seen: Observation) -> bool:
    if seen.opening & _STOPS and (seen.is_label or is_heading(seen)):
        return True
    opens_another_field = seen.labels & _OTHER_LABELS and len(seen.value) < seen.length
    is_keywords = seen.opening & _KEYWORDS and (seen.is_label or any(mark in seen.block.text[:24] for mark in ":：】—"))
    if seen.opening & CUES.bits["author"] and ". " in seen.block.text[:12]:  # a run-in heading
        return True
    is_history = seen.opening & _HISTORY and seen.has_date and seen.length < 150
    return bool(opens_another_field or is_keywords or is_history or seen.block.text[0] in "©†‡" or _is_teaser(seen))


def _is_translation(one: Observation, other: Observation) -> bool:
    """Journals print an abstract in two languages, often with nothing between them."""
    if min(one.length, other.length) < _PARAGRAPH:
        return False
    languages = {guess_language(one.block.text), guess_language(other.block.text)}
    return len(languages) > 1 and None not in languages


def _begins_full_text(before: Observation, seen: Observation) -> bool:
    has_left = before.section & HEADING_CUE and not seen.section & HEADING_CUE
    return bool(has_left and seen.within & HEADING and seen.opening & PART_CUES)


def _is_text(seen: Observation) -> bool:
    return seen.block.link_length < 0.8 * seen.length or bool(seen.section & PART_CUES and seen.ending == FULL_STOP)


def _grown(seen: list[Observation], seed: int, members: set[int]) -> list[int]:
    """The seed with its neighbours that belong, and the headings among them."""
    positions = [*_run_from(seen, seed, -1, members)[::-1], seed, *_run_from(seen, seed, 1, members)]
    return _without_last_headings(seen, positions)


def _run_from(seen: list[Observation], seed: int, step: int, members: set[int]) -> list[int]:
    run: list[int] = []
    waiting: list[int] = []  # a heading, which belongs only if text follows
    position = seed + step
    while 0 <= position < len(seen) and len(run) < _MOST_BLOCKS and not stops(one := seen[position]):
        earlier, later = (seen[position - 1], one) if step > 0 else (one, seen[position + 1])
        if _opens_abstract(later) or _begins_full_text(earlier, later):
            break
        if position in members and not (step > 0 and is_heading(one)):
            if _is_translation(one, seen[seed]):
                break
            run, waiting = [*run, *waiting, position], []
        elif is_heading(one) and not waiting:
            (run if step < 0 and one.opening & PART_CUES else waiting).append(position)
        elif one.length > 3:
            break
        position += step
    return run


def _without_last_headings(seen: list[Observation], positions: list[int]) -> list[int]:
    while len(positions) > 1 and (is_heading(last := seen[positions[-1]]) or (len(last.words) < 5 and not last.ending)):
        positions.pop()
    return positions


def _section(seen: list[Observation], start: int) -> list[int]:
    """What follows an abstract's heading, up to the next heading that is not of one of its parts."""
    positions: list[int] = []
    parts: set[str] = set()
    for position in range(start, min(start + _MOST_BLOCKS, len(seen))):
        one = seen[position]
        if not positions and (_is_teaser(one) or not (stops(one) or is_heading(one) or _is_opening(one))):
            continue
        if stops(one) or (positions and _leaves_section(one, seen[positions[0]], seen[positions[-1]])):
            break
        if is_heading(one):
            is_new_part = (not positions or bool(parts)) and bool(one.words) and one.words[0] not in parts
            if not is_new_part or (positions and one.opening & CUES.bits["introduction"]):
                break
            parts.add(one.words[0])
        positions.append(position)
    return _without_last_headings(seen, positions)


def _is_opening(seen: Observation) -> bool:
    return _is_text(seen) and seen.length >= 8


def _leaves_section(seen: Observation, first: Observation, last: Observation) -> bool:
    is_other_value = first.labels & ABSTRACT_LABELS and seen.pair and not seen.pair.number and seen.block.cells
    return bool(is_other_value or not _is_text(seen) or (seen.within ^ first.within) & HIDDEN) or _is_translation(
        seen, last
    )
