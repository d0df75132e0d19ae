"""Candidates for single names on the page."""

import re
from bisect import bisect
from collections import Counter
from heapq import nlargest
from typing import Final

from scrapy_webextract.core.features.columns import Features, named_bits
from scrapy_webextract.core.features.hints import HINTS, hint_bits, inline_hints
from scrapy_webextract.core.features.lexicon import FAMILY, GIVEN, LOWER_CASE, NAME, ORDINARY, PLACE, SPREAD
from scrapy_webextract.core.features.observations import SHORT, Observation
from scrapy_webextract.core.features.pairs import PAIR_LABELS, is_label
from scrapy_webextract.core.features.prelabels import BODY, BYLINE, DATE
from scrapy_webextract.core.fields.authors import chinese
from scrapy_webextract.core.fields.authors.claims import claimed_lists, is_periodical
from scrapy_webextract.core.fields.authors.markup import Byline, link_of
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.page import Node
from scrapy_webextract.core.page.model import ARTICLE, BOLD, BUTTON, HIDDEN, ITALIC, LINK
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.bylines import EDGE, LABELS, NOT_AUTHORS, Name, split_names, with_joined
from scrapy_webextract.core.text.names import is_chinese_name, is_group, is_institution, name_key, name_parts
from scrapy_webextract.core.text.words import CUES, words

_PROFILE_LINK: Final = re.compile(
    r"aut[he]?[ou]|profil|people|person|staff|user|contrib|creator|writer|journalist|orcid|mailto", re.I
)
_BY_CUES: Final = CUES["by author"]
_NOT_BY: Final = ~CUES["by"]
_LABEL_CUES: Final = {name: bit for name, bit in CUES.bits.items() if bit & LABELS}
_STYLES: Final = {"link": LINK, "bold": BOLD, "italic": ITALIC, "hidden": HIDDEN, "button": BUTTON}
_AUTHOR_HINT: Final = HINTS["author"]
_OTHER_PEOPLE: Final = hint_bits("reference comment related")
_AUTHOR_LABEL: Final = PAIR_LABELS["author"]
_OTHERS_LABEL: Final = PAIR_LABELS["other_people"]
_PARTICLES: Final = words("names", "particles")
_BYLINE: Final = 0.05  # the marginal from which a block is read for names
_SURE_BYLINE: Final = 0.3
_HARDLY_A_BYLINE: Final = 0.02
_PERSONAL: Final = 0.3
_PROMISING: Final = 0.6
_KIN_REACH: Final = 4  # blocks
_LINE: Final = 80  # characters
_MOST_DOUBTFUL_BLOCKS: Final = 4
_MOST_DOUBTFUL_NAMES: Final = 5  # in a block that is hardly a byline
_TITLE_OPENING: Final = 24  # characters
_OF_KIN: Final = ("place", "named", "ordinary", "whole", "chinese", "claimed", "cited")


def name_candidates(reading: Reading) -> list[Candidate[str]]:
    """Those that are marked up alike have the same number as their feature "setting"."""
    claimed = claimed_lists(reading.evidence, reading.is_paper)
    claims = Counter([key for names in claimed.values() for key in {name_key(name) for name in names}])
    cited = _cited_words(reading) if reading.is_paper and "citation" not in claimed else set()
    is_open = reading.is_paper and not (
        claimed.keys() & {"citation", "bibtex"} or reading.evidence.pairs.under("author")
    )
    settings: dict[tuple[int, str, str, int], int] = {}
    candidates: list[Candidate[str]] = []
    for position in _byline_positions(reading):
        seen = reading.seen[position]
        byline, inherited = byline_of(seen), _inherited_label(reading, position)
        names = _names_in(byline.text, reading, position)
        of_block = named_bits("inherited", inherited, _LABEL_CUES)
        of_block["names"], of_block["blocks before"] = len(names), len({one.positions[0] for one in candidates[-30:]})
        of_block["covered"] = sum([name.end - name.start for name in names]) / (len(byline.text) or 1)
        is_reviewer = _signs_a_review(reading, position)
        employers = closed = 0
        readings = with_joined(names, byline.text) if reading.is_paper else names
        joined = [name for name in readings if name.is_joined]
        for number, name in enumerate(readings):
            # Places follow an institution, and no author follows the one after "and".
            of_block["employers before"], of_block["after the last"] = employers, closed
            of_block["after and"] = is_last = _follows_conjunction(name, byline.text)
            employers, closed = employers + is_institution(name.text), closed + is_last
            if is_reviewer:
                name.label = CUES.bits["by"]
            is_disowned = _is_disowned(name, inherited, reading)
            # A repository calls its authors contributors, and an editorial is signed by an editor.
            if (is_disowned and not is_open) or not _may_be_name(
                name, inherited, name_key(name.text) in claims, byline.text, reading
            ):
                continue
            node = byline.nodes[min(bisect(byline.ends, name.start), len(byline.nodes) - 1)]
            features = name_features(reading, name.text) | _of_setting(name, node, byline.text) | of_block
            features["setting"] = settings.setdefault(
                (seen.place.path, node.tag, node.classes, node.depth), len(settings)
            )
            features["disowned"] = is_disowned
            features["claimed"] = claims[name_key(name.text)] if claims else -1
            features["cited"] = not cited.isdisjoint(name_parts(name.text)) if cited else -1
            features["in first cell"] = (
                bool(seen.block.cells) and name.start < seen.block.text.find("\t") and not seen.pair
            )
            for whole in [one for one in joined if one.start <= name.start < one.end]:
                features["joined" if name.is_joined else "half"] = 1
                features |= _of_halves(reading, byline.text, whole) | {"in a link": bool(node.within & LINK)}
            features["number"], features["order"] = number, len(candidates)
            candidates.append(Candidate(name.text, "page", features, [position]))
    if reading.is_paper:
        candidates = _without_employers(candidates, reading)
    if reading.evidence.language == "zh":
        candidates = chinese.without_asides(candidates)
    _compare(candidates, reading)
    return candidates


def _follows_conjunction(name: Name, text: str) -> bool:
    before = text[max(name.start - 8, 0) : name.start].replace(EDGE, " ").split()[-1:]
    return bool(before) and (before[0] == "&" or before[0] in words("names", "conjunctions"))


def _of_halves(reading: Reading, text: str, whole: Name) -> Features:
    """Whether the words on either side of the comma are known as given names or as family names."""
    known, edges = reading.labelling.model.lexicon.entries, text[max(whole.start - 1, 0) : whole.end + 3]
    features: Features = {"set apart": edges.count(EDGE), "before a semicolon": ";" in edges}
    for side, half in zip(("left", "right"), re.split("[,،]", text[whole.start : whole.end]), strict=False):
        entries = [known.get(word, 0) for word in name_parts(half)] or [0]
        features[f"{side} opens as given"], features[f"{side} ends as given"] = (
            _givenness(entries[0]),
            _givenness(entries[-1]),
        )
        features[f"{side} words"], features[f"{side} upper"] = len(entries), half.isupper()
    return features


def _givenness(entry: int) -> float:
    return bool(entry & GIVEN) - bool(entry & FAMILY)


def _without_employers(candidates: list[Candidate[str]], reading: Reading) -> list[Candidate[str]]:
    """An institution may sign a paper, but beside a person it is mostly where that person works."""
    with_people = {one.positions[0] for one in candidates if not one.features["institution"]}

    def may_sign(one: Candidate[str]) -> bool:
        position = one.positions[0]
        if reading.seen[position].labels & _AUTHOR_LABEL:
            return position not in with_people or "before: ;" in one.features or one.features["cited"] > 0
        is_byline = position not in with_people and reading.labelling.marginals[position, BYLINE] > _SURE_BYLINE
        return bool(is_byline) or one.features["claimed"] > 0

    return [
        one
        for one in candidates
        if not one.features["periodical"] and (not one.features["institution"] or may_sign(one))
    ]


def byline_of(seen: Observation) -> Byline:
    """Without the label, if the block holds a label and its value."""
    block = seen.block
    if block.cells and seen.labels & _AUTHOR_LABEL:
        return Byline(next(cell for cell in block.cells if cell.text == seen.value))
    return Byline(block)


def name_features(reading: Reading, name: str) -> Features:
    """What a name looks like by itself."""
    parts, known = name_parts(name), reading.labelling.model.lexicon.entries
    long = [word for word in parts if len(word) > 1 and word not in _PARTICLES]
    entries = [known.get(word, 0) for word in long] or [0]
    spreads = [entry >> SPREAD & 15 for entry in entries]
    key, initials = "".join(parts), sum([len(word) == 1 for word in parts])
    return {
        "parts": len(long) + initials,
        "characters": len(name),
        "name initials": initials,
        "upper": name.isupper(),
        "lower": name.islower(),
        "caseless": name.lower() == name.upper(),
        "chinese": is_chinese_name(name),
        "group": is_group(name),
        "institution": is_institution(name),
        "cues": bool(CUES.within(long) & _NOT_BY),
        "site": any(key in site for site in reading.evidence.claimed.site_keys),
        "masthead": len(key) > 3 and key in reading.masthead,
        "periodical": is_periodical(name) and not entries[0] & entries[-1] & NAME,
        "named": sum([entry & NAME for entry in entries]) / len(entries),
        "opens as given": _givenness(entries[0]),
        "ends as given": _givenness(entries[-1]),
        "first is named": entries[0] & NAME,
        "ordinary": sum([bool(entry & ORDINARY) for entry in entries]) / len(entries),
        "place": sum([bool(entry & PLACE) for entry in entries]) / len(entries),
        "commonest": max(spreads),
        "rarest": min(spreads),
        "last is common": 10 * spreads[-1] + (entries[-1] >> LOWER_CASE & 15),
    }


def _cited_words(reading: Reading) -> set[str]:
    """What stands before the title where the page cites itself."""
    authors = " ".join([line.authors for line in reading.surroundings.lines() if line.authors])
    return {word for word in name_parts(authors) if len(word) > 1 and word not in _PARTICLES}


def _inherited_label(reading: Reading, position: int) -> int:
    seen, before = reading.seen[position], reading.seen[position - 1]
    if seen.labels & _AUTHOR_LABEL:
        return CUES.bits["author"]
    if seen.labels & _OTHERS_LABEL and seen.pair and (seen.pair.number < 8 or not reading.is_paper):
        return CUES.bits["editor"] if reading.is_paper or len(seen.value) == seen.length else 0
    return before.cues & LABELS if position and before.is_label and len(before.words) < 5 else 0


def _signs_a_review(reading: Reading, position: int) -> bool:
    """ "Reviewed by" names a referee, but after a book's particulars it names the author."""
    if " ".join(reading.seen[position].words[:2]) not in words("names", "reviewers"):
        return False
    return any(_describes_a_book(seen) for seen in reading.seen[max(position - 3, 0) : position + 3])


def _describes_a_book(seen: Observation) -> bool:
    return "isbn" in seen.words and seen.has_date and seen.commas > 1 and not seen.pair


def _is_disowned(name: Name, inherited: int, reading: Reading) -> bool:
    is_editor = name.trailer & CUES.bits["editor"] and reading.is_paper  # in news, that is the writer's post
    return bool(is_editor or (name.label or inherited) & NOT_AUTHORS)


def _may_be_name(name: Name, inherited: int, is_claimed: bool, text: str, reading: Reading) -> bool:
    if is_label(name.text):
        return False
    said = tokens(name.text)
    if " ".join(said) in words("names", "contributions") or CUES.within(said) & CUES.bits["copyright"]:
        return False
    return reading.evidence.language != "zh" or not chinese.is_mere_word(name, inherited, is_claimed, text)


def _byline_positions(reading: Reading) -> list[int]:
    labelling = reading.labelling
    weights: list[float] = (labelling.marginals[:, BYLINE] + 0.1 * labelling.marginals[:, DATE]).tolist()
    sure = [position for position, weight in enumerate(weights) if weight > _BYLINE]
    # A list of authors goes on further than the CRF may think.
    paths = {reading.seen[position].place.path for position in sure if labelling.personal[position] > _PERSONAL}
    if reading.evidence.language == "zh":
        sure += chinese.credited_positions(reading)
    # A paper has authors, and where no tags name them they must be found.
    care = 2 if reading.is_paper and "citation" not in reading.evidence.metadata.claims("author") else 1
    doubtful: list[tuple[float, int]] = []
    for position, seen in enumerate(reading.seen):
        weight, personal, hints = weights[position], labelling.personal[position], seen.hints | seen.place.near
        if weight > _BYLINE or not reading.evidence.allowed[position] >> BYLINE & 1:
            continue
        goes_on = seen.place.path in paths and seen.capitals > 0.5 and (hints & _AUTHOR_HINT or personal > _PERSONAL)
        if goes_on or (seen.labels & _AUTHOR_LABEL and personal > _PERSONAL / 3 and reading.is_paper):
            sure.append(position)
        elif not hints & _OTHER_PEOPLE or weight > 0.005:
            is_near = -2 <= position - labelling.title_position <= 5 and position != labelling.title_position
            signs = bool(seen.opening & _BY_CUES) + seen.names_author + bool(seen.hints & _AUTHOR_HINT) + 0.3 * is_near
            if (promise := 100 * weight + signs + personal * (0.4 + is_near)) > _PROMISING / care:
                doubtful.append((promise, position))
    chosen = {*sure, *[position for _, position in nlargest(care * _MOST_DOUBTFUL_BLOCKS, doubtful)]}
    if care > 1:
        chosen.update([kin for position in chosen for kin in _next_of_kin(reading, position)])
    end = _next_story(reading)
    chosen = {position for position in chosen if position < end}
    reviews = [position for position in chosen if _signs_a_review(reading, position)]
    return sorted([p for p in chosen if not (reviews and _describes_a_book(reading.seen[p]))])


def _next_of_kin(reading: Reading, position: int) -> list[int]:
    """The short lines that are marked up like one and stand close to it, as each author's does in a list."""
    seen, nearby = reading.seen, range(max(position - _KIN_REACH, 0), position + _KIN_REACH + 1)
    if reading.labelling.marginals[position, BYLINE] < _BYLINE:
        return []
    kin = [p for p in nearby if p < len(seen) and seen[p].place.path == seen[position].place.path]
    return [p for p in kin if seen[p].length < _LINE and reading.evidence.allowed[p] >> BYLINE & 1]


def _names_in(text: str, reading: Reading, position: int) -> list[Name]:
    labelling, language = reading.labelling, reading.evidence.language
    is_doubtful = labelling.marginals[position, BYLINE] < _HARDLY_A_BYLINE and labelling.personal[position] < _PERSONAL
    if language == "zh" and ("。" in text or text.rstrip().endswith("；") or (text.count("，") > 1 and is_doubtful)):
        text = chinese.credits_alone(text)
    elif is_doubtful:
        text = text[: SHORT // 2]
    title = reading.seen[labelling.title_position].value[:_TITLE_OPENING]
    if reading.is_paper and len(title) > _TITLE_OPENING // 2 and (start := text.find(title)) > 0:
        text = text[:start]  # in a citation, no author follows the title
    names = split_names(text, reading.evidence.dates, language)
    for name in names:
        name.text = _once(name.text)
    return names[:_MOST_DOUBTFUL_NAMES] if is_doubtful and language != "zh" else names


def _once(name: str) -> str:
    """A portrait's caption may repeat the name beside it."""
    half = name[: len(name) // 2]
    return half if " " in half and name == f"{half} {half}" else name


def _next_story(reading: Reading) -> int:
    """The position at which another article begins on an endless page."""
    at = reading.labelling.title_position
    title = reading.seen[at]
    for position in range(at + 1, len(reading.seen)) if title.block.node.tag == "h1" and title.within & ARTICLE else ():
        if (
            reading.seen[position].place.path == title.place.path
            and reading.labelling.marginals[at:position, BODY].sum() > 1
        ):
            return position
    return len(reading.seen)


def _compare(candidates: list[Candidate[str]], reading: Reading) -> None:
    """Adds what a name's other mentions, and the names that are marked up like it, say about it."""
    marginals: list[float] = reading.labelling.marginals[:, BYLINE].tolist()
    heading = set(tokens(reading.evidence.page.title[:300]))
    by_key: dict[str, list[Candidate[str]]] = {}
    by_setting: dict[float, list[Candidate[str]]] = {}
    for candidate in candidates:
        by_key.setdefault(name_key(candidate.value), []).append(candidate)
        by_setting.setdefault(candidate.features["setting"], []).append(candidate)
    for same in by_key.values():
        shared: Features = {"mentions": len(same), "best mention": max([marginals[one.positions[0]] for one in same])}
        shared["ever disowned"] = max([one.features["disowned"] for one in same])
        shared["in title tag"] = heading.issuperset(name_parts(same[0].value)[-1:])
        for one in same:
            one.features.update(shared)
    best = max([marginals[one.positions[0]] for one in candidates], default=1.0)
    owned = sum([not one.features["disowned"] for one in candidates if marginals[one.positions[0]] > _SURE_BYLINE])
    for kin in by_setting.values():
        shared = {f"kin {name}": sum([one.features[name] for one in kin]) / len(kin) for name in _OF_KIN}
        shared["kin names"], shared["kin marginal"] = len(kin), max([marginals[one.positions[0]] for one in kin])
        shared["others not disowned"] = owned - sum(
            [not one.features["disowned"] for one in kin if marginals[one.positions[0]] > _SURE_BYLINE]
        )
        shared["of best marginal"] = shared["kin marginal"] / (best + 1e-6)
        for one in kin:
            one.features.update(shared)


def _of_setting(name: Name, node: Node, text: str) -> Features:
    """What stands around a name."""
    link = link_of(node)
    after = text[name.end : name.end + 6].replace(EDGE, "").lstrip()[:1]
    before = text[max(name.start - 6, 0) : name.start].replace(EDGE, "").rstrip()[-1:]
    features: Features = {
        f"after: {_mark(after)}": 1,
        f"before: {_mark(before)}": 1,
        "whole": name.whole,
        "first after label": name.first_after_label,
        "start": name.start,
        "bracketed": text.count("(", max(name.start - 200, 0), name.start)
        > text.count(")", max(name.start - 200, 0), name.start),
        "depth in block": node.depth - node.holder.depth,
        "home link": link is not None and link.get("href") == "/",
        "profile link": bool(link and _PROFILE_LINK.search(link.get("href")[:200])),
    }
    features.update(named_bits("label", name.label, _LABEL_CUES))
    features.update(named_bits("trailer", name.trailer, _LABEL_CUES))
    features.update(named_bits("named", inline_hints(node), HINTS))
    features.update(named_bits("styled", node.within, _STYLES))
    return features


def _mark(char: str) -> str:
    return "0" if char.isdigit() else "a" if char.isalpha() else char if char in ",;:^&|()/：（）、" else "?"
