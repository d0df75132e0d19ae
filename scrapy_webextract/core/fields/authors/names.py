"""Candidates for single names on the page."""

import re
from bisect import bisect
from collections import Counter
from typing import Final

from scrapy_webextract.core.features.columns import Features, named_bits
from scrapy_webextract.core.features.observations import SHORT, Observation
from scrapy_webextract.core.features.pairs import PAIR_LABELS, labels_of
from scrapy_webextract.core.features.prelabels import BODY, BYLINE
from scrapy_webextract.core.fields.authors import chinese
from scrapy_webextract.core.fields.authors.claims import claimed_lists
from scrapy_webextract.core.fields.authors.features import LABEL_CUES, name_features, of_halves, of_setting
from scrapy_webextract.core.fields.authors.markup import Byline
from scrapy_webextract.core.fields.authors.positions import PERSONAL, byline_positions, signs_a_review
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.page.model import LINK
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.bylines import EDGE, LABELS, NOT_AUTHORS, Name, split_names, with_joined
from scrapy_webextract.core.text.names import PARTICLES, is_institution, name_key, name_parts
from scrapy_webextract.core.text.scripts import LazyPattern
from scrapy_webextract.core.text.words import CUES, any_of, words

_AUTHOR_LABEL: Final = PAIR_LABELS["author"]
_OTHERS_LABEL: Final = PAIR_LABELS["other_people"]
_CREDITED: Final = CUES["by author"]
_POSTED_BY: Final = CUES["published by"]
_ROLE_OF_THE_WORK: Final = re.compile(rf"[{EDGE} ,]{{0,4}}[(\[0-9]")  # after a comma alone, it may be the author's post
_NAMED_POST: Final = LazyPattern(rf"(?:[A-Z][\w.’'-]* |and |& ){{2,9}}{any_of('names', 'named_posts')} (?:of|in|for)\b")
_LONGEST_POST: Final = 70  # characters
_SURE_BYLINE: Final = 0.3
_HARDLY_A_BYLINE: Final = 0.02
_SURE_PROSE: Final = 0.8  # in which most names are only spoken of
_MOST_DOUBTFUL_NAMES: Final = 5  # in a block that is hardly a byline
_CARDS: Final = 8  # blocks
_TITLE_OPENING: Final = 24  # characters
_OF_KIN: Final = ("place", "named", "ordinary", "whole", "chinese", "claimed", "cited", "reads as name")


def name_candidates(reading: Reading) -> list[Candidate[str]]:
    """Those that are marked up alike have the same number as their feature "setting"."""
    finder = _Finder(reading)
    for position in byline_positions(reading):
        finder.read(position)
    candidates = _without_employers(finder.found, reading) if reading.is_paper else finder.found
    if reading.evidence.language == "zh":
        candidates = chinese.without_asides(candidates)
    reading.add_spelling(candidates, "name", "journal")
    _compare(candidates, reading)
    return candidates


class _Finder:
    def __init__(self, reading: Reading) -> None:
        claimed = claimed_lists(reading.evidence, reading.is_paper)
        is_named = bool(claimed.keys() & {"citation", "bibtex"} or reading.evidence.pairs.under("author"))
        self.found: list[Candidate[str]] = []
        self._reading = reading
        self._claims = Counter([key for names in claimed.values() for key in {name_key(name) for name in names}])
        self._cited = _cited_words(reading) if reading.is_paper and "citation" not in claimed else set()
        self._takes_contributors = reading.is_paper and not is_named  # as some repositories call the authors
        self._skips_poster = reading.is_paper and is_named  # "Posted by" names the site's account
        self._settings: dict[tuple[int, str, str, int], int] = {}

    def read(self, position: int) -> None:
        reading = self._reading
        byline, inherited = byline_of(reading.seen[position]), _inherited_label(reading, position)
        names = _names_in(byline.text, reading, position)
        of_block = named_bits("inherited", inherited, LABEL_CUES)
        of_block["names"], of_block["blocks before"] = len(names), len({one.positions[0] for one in self.found[-30:]})
        of_block["marginal"] = float(reading.labelling.marginals[position, BYLINE])
        of_block["from title"] = abs(position - reading.labelling.title_position)
        of_block["covered"] = sum([name.end - name.start for name in names]) / (len(byline.text) or 1)
        names = with_joined(names, byline.text) if reading.is_paper else names
        joined, is_reviewer = [name for name in names if name.is_joined], signs_a_review(reading, position)
        takes_disowned = self._takes_contributors and _names_contributors(reading, position)
        employers = closed = 0
        for number, name in enumerate(names):
            # Places follow an institution, and no author follows the one after "and".
            of_block["employers before"], of_block["after the last"] = employers, closed
            of_block["after and"] = is_last = _follows_conjunction(name, byline.text)
            employers, closed = employers + is_institution(name.text), closed + is_last
            if is_reviewer:
                name.label = CUES.bits["by"]
            of_block["disowned"], of_block["number"] = _is_disowned(name, inherited, reading), number
            has_another_role = of_block["disowned"] and _ROLE_OF_THE_WORK.match(byline.text, name.end) is not None
            if (has_another_role or _is_under_another_label(name, inherited)) and not takes_disowned:
                continue
            if reading.is_paper and self._names_a_chair(name, byline.text, position):
                continue
            if self._skips_poster and name.label & _POSTED_BY == _POSTED_BY and not inherited:
                continue
            if _may_be_name(name, inherited, name_key(name.text) in self._claims, byline.text, reading):
                features = self._describe(name, byline, joined, position) | of_block
                self.found.append(Candidate(name.text, "page", features, [position]))

    def _names_a_chair(self, name: Name, text: str, position: int) -> bool:
        """After someone's name, "Jane Doe Professor of Law" is that person's post."""
        follows_a_name = bool(self.found) and position - self.found[-1].positions[0] < 2
        return follows_a_name and _NAMED_POST().match(text, name.start, name.end + _LONGEST_POST) is not None

    def _describe(self, name: Name, byline: Byline, joined: list[Name], position: int) -> Features:
        seen = self._reading.seen[position]
        node = byline.nodes[min(bisect(byline.ends, name.start), len(byline.nodes) - 1)]
        setting = (seen.place.path, node.tag, node.classes, node.depth)
        features = name_features(self._reading, name.text) | of_setting(name, node, byline.text)
        features["setting"] = self._settings.setdefault(setting, len(self._settings))
        features["order"] = len(self.found)
        features["claimed"] = self._claims[name_key(name.text)] if self._claims else -1
        features["cited"] = not self._cited.isdisjoint(name_parts(name.text)) if self._cited else -1
        features["in first cell"] = not seen.pair and name.start < seen.block.text.find("\t")
        for whole in joined:
            if whole.start <= name.start < whole.end:
                features["joined" if name.is_joined else "half"] = 1
                features |= of_halves(self._reading, byline.text, whole) | {"in a link": bool(node.within & LINK)}
        return features


def _follows_conjunction(name: Name, text: str) -> bool:
    before = text[max(name.start - 8, 0) : name.start].replace(EDGE, " ").split()[-1:]
    return bool(before) and (before[0] == "&" or before[0] in words("names", "conjunctions"))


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
        if not (one.features["periodical"] or (one.features["group"] and one.features["bracketed"]))
        and (not one.features["institution"] or may_sign(one))
    ]


def byline_of(seen: Observation) -> Byline:
    """Without the label, if the block holds a label and its value."""
    block = seen.block
    if block.cells and seen.labels & _AUTHOR_LABEL:
        return Byline(next((cell for cell in block.cells[::-1] if cell.text.endswith(seen.value)), block))
    return Byline(block)


def _cited_words(reading: Reading) -> set[str]:
    """What stands before the title where the page cites itself."""
    authors = " ".join([line.authors for line in reading.surroundings.lines() if line.authors])
    return {word for word in name_parts(authors) if len(word) > 1 and word not in PARTICLES}


def _inherited_label(reading: Reading, position: int) -> int:
    seen, before = reading.seen[position], reading.seen[position - 1]
    if reading.is_paper and _role_below(reading, position) & _OTHERS_LABEL:
        nearby = range(max(position - _CARDS, 0), position + _CARDS)
        if any(_role_below(reading, other) & _AUTHOR_LABEL for other in nearby):
            return CUES.bits["editor"]
    if seen.labels & _AUTHOR_LABEL:
        return CUES.bits["author"]
    if seen.labels & _OTHERS_LABEL and seen.pair and (seen.pair.number < 8 or not reading.is_paper):
        return CUES.bits["editor"] if reading.is_paper or len(seen.value) == seen.length else 0
    cues = before.cues & LABELS if position and before.is_label and len(before.words) < 5 else 0
    return cues & ~NOT_AUTHORS if cues and before.opening & CUES.bits["author"] else cues  # as in "Author/Editor"


def _role_below(reading: Reading, position: int) -> int:
    """The label that closes an element of two lines: a name, and its part in the work."""
    if position + 1 >= len(reading.seen):
        return 0
    name, role = reading.seen[position].block, reading.seen[position + 1].block
    card = next((node for node in role.node.lineage() if node.start <= name.index), None)
    return labels_of(role.text) if card and (card.start, card.end) == (name.index, name.index + 2) else 0


def _names_contributors(reading: Reading, position: int) -> bool:
    pair = reading.seen[position].pair
    label = max(position - 1 - pair.number, 0) if pair and pair.value == pair.block.text else position
    return not words("names", "contributors").isdisjoint(reading.seen[label].words[:1])


def _is_disowned(name: Name, inherited: int, reading: Reading) -> bool:
    is_editor = name.trailer & CUES.bits["editor"] and reading.is_paper  # in news, that is the writer's post
    return bool(is_editor) or _is_under_another_label(name, inherited)


def _is_under_another_label(name: Name, inherited: int) -> bool:
    return bool((name.label or inherited) & NOT_AUTHORS)


def _may_be_name(name: Name, inherited: int, is_claimed: bool, text: str, reading: Reading) -> bool:
    if labels_of(name.text) or (name.text.endswith(("'s", "’s")) and not name.label & _CREDITED):
        return False
    is_account = reading.is_paper or reading.evidence.language == "zh"  # elsewhere a blogger may sign as "admin"
    if is_account and name.text.lower() in words("metadata", "placeholders"):
        return False
    said = tokens(name.text)
    if " ".join(said) in words("names", "contributions") or CUES.within(said) & CUES.bits["copyright"]:
        return False
    return reading.evidence.language != "zh" or not chinese.is_mere_word(name, inherited, is_claimed, text)


def _names_in(text: str, reading: Reading, position: int) -> list[Name]:
    labelling, language = reading.labelling, reading.evidence.language
    is_doubtful = labelling.marginals[position, BYLINE] < _HARDLY_A_BYLINE and labelling.personal[position] < PERSONAL
    is_prose = "。" in text or text.rstrip().endswith("；") or (text.count("，") > 1 and is_doubtful)
    text = chinese.without_notes(text) if language == "zh" else text
    if language == "zh" and is_prose and not reading.seen[position].labels & _AUTHOR_LABEL:
        text = chinese.credits_alone(text)
    elif is_doubtful:
        text = text[: SHORT // 2]
    title = reading.seen[labelling.title_position].value[:_TITLE_OPENING]
    if reading.is_paper and len(title) > _TITLE_OPENING // 2 and (start := text.find(title)) > 0:
        text = text[:start]  # in a citation, no author follows the title
    names = split_names(text, reading.evidence.dates, language)
    for name in names:
        name.text = _once(name.text)
    if language == "zh":
        return names
    if labelling.marginals[position, BODY] > _SURE_PROSE:
        names = [name for name in names if name.label & _CREDITED or name.trailer or name is names[0]]
    return names[:_MOST_DOUBTFUL_NAMES] if is_doubtful else names


def _once(name: str) -> str:
    """A portrait's caption may repeat the name beside it."""
    half = name[: len(name) // 2]
    return half if " " in half and name == f"{half} {half}" else name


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
