"""Candidates for the whole list of authors: what metadata claims, and selections of the names on the page."""

from heapq import nlargest
from itertools import groupby, pairwise
from statistics import median
from typing import Final

from scrapy_webextract.core.features.columns import Features
from scrapy_webextract.core.fields.authors.claims import CATALOGUED, claimed_lists, distinct
from scrapy_webextract.core.fields.authors.features import name_features
from scrapy_webextract.core.fields.authors.markup import promises_more_authors
from scrapy_webextract.core.fields.authors.names import name_candidates
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.metadata import Claims
from scrapy_webextract.core.text.names import name_key, name_parts, same_person

Names = list[Candidate[str]]
Lists = dict[tuple[str, ...], Candidate[list[str]]]  # by the keys of their names

_SHAPES: Final = (
    "parts", "characters", "upper", "lower", "chinese", "group", "institution", "cues", "site",
    "masthead", "named", "ordinary", "place", "outlet",
)  # fmt: skip
# Of its halves' sum. Most halves are whole names, so the trees overrate them.
_JOINED: Final = 0.3
_JOINED_IF_HELD: Final = 0.08  # whole, by a link or by metadata
_HARDLY: Final = 0.03
_POSSIBLE: Final = 0.2
_LIKELY: Final = 0.6
_SURE: Final = 0.9
_NEARBY: Final = range(-2, 3)  # blocks
_MOST_GAPS: Final = 3
_MOST_DESCRIBED: Final = 8  # names of one list


def list_candidates(reading: Reading) -> list[Candidate[list[str]]]:
    claimed = claimed_lists(reading.evidence, reading.is_paper)
    names = sorted(reading.ranked("name", name_candidates), key=lambda name: name.features["order"])
    names = _in_one_script(_joined_or_halved(names), reading)
    found = _gather(claimed, names)
    catalogued = [{name_key(name) for name in listed} for source, listed in claimed.items() if source in CATALOGUED]
    for keys in [keys for keys in found if any(set(keys) < listed for listed in catalogued)]:
        # A byline may stop at "et al.", or fold names away, where the tags have them all.
        shown = {at + step for at in found[keys].positions[-2:] for step in (0, 1)}
        if any(promises_more_authors(reading.seen[at].block) for at in shown if at < len(reading.seen)):
            del found[keys]
    _describe(found, claimed, names, reading)
    lists = list(found.values())
    if any(one.features["least"] > _LIKELY > one.features["best left out"] for one in lists):
        return [one for one in lists if one.features["sources"] or one.features["best left out"] < _SURE]
    return lists


def _describe(found: Lists, claimed: Claims, names: Names, reading: Reading) -> None:
    shown: dict[str, float] = {}
    for name in names:
        shown[name_key(name.value)] = max(shown.get(name_key(name.value), 0), name.probability)
    spelling = {name_key(name.value): name.value for name in names}
    possible = [(name_key(name.value), name) for name in _above(names, _HARDLY)]
    claimed_keys = {name_key(name) for listed in claimed.values() for name in listed}
    shapes = {name.value: name.features for name in names}
    spelt = {name.value: name.features["reads as name"] for name in names}
    unspelt = list({name for one in found.values() for name in one.value[:_MOST_DESCRIBED] if name not in spelt})
    spelt.update(zip(unspelt, reading.labelling.model.lexicon.spelling.odds_of("name", unspelt), strict=True))
    others = {word for pair in reading.evidence.pairs.under("other_people") for word in name_parts(pair.value[:200])}
    for keys, candidate in found.items():
        members = set(keys)
        by_family: dict[tuple[str, ...], list[str]] = {}
        for member in candidate.value:
            by_family.setdefault(name_parts(member)[-1:], []).append(member)
        # "J. Doe" in the citation is not left out of a list that has "Jane Doe".
        outside = {k: p for k, p in shown.items() if k not in members and not _is_among(spelling[k], by_family)}
        own = [shapes.get(name) or name_features(reading, name) for name in candidate.value[:_MOST_DESCRIBED]]
        features = candidate.features
        features["ways"] = sum([name.startswith("shown") for name in features])
        features |= {f"has: {source}": len(listed) / len(keys) for source, listed in claimed.items()}
        features |= {f"most: {name}": max([shape[name] for shape in own]) for name in _SHAPES}
        features |= _of_places([n for k, n in possible if k in members], [n for k, n in possible if k in outside])
        features |= _of_probabilities([shown.get(key, 0) for key in keys], list(outside.values())) | {
            "least like a name": min([spelt[name] for name in candidate.value[:_MOST_DESCRIBED]]),
            "most like a name": max([spelt[name] for name in candidate.value[:_MOST_DESCRIBED]]),
            "least parts": min([shape["parts"] for shape in own]),
            "least cited": min([shape.get("cited", -1) for shape in own]),
            "other people": sum([others.issuperset(name_parts(name)) for name in candidate.value]) if others else 0,
            "disowned": max([shape.get("disowned", 0) for shape in own]),
            "blocks": len(candidate.positions),
            "spread": max(candidate.positions, default=0) - min(candidate.positions, default=0),
            "names": len(keys),
            "namesakes": len(keys) - len(members),
            "claimed": len(members & claimed_keys) / len(members) if claimed else -1,
            "claims left out": len(claimed_keys - members),
            "sources": len(claimed.keys() & features.keys()),
            "rivals": len(found),
            "longest rival": max([len(other) for other in found]) / len(keys),
        }
    best = max([candidate.features["exact"] for candidate in found.values()], default=0)
    for candidate in found.values():
        candidate.features["of best"] = candidate.features["exact"] / (best or 1)


def _is_among(name: str, by_family: dict[tuple[str, ...], list[str]]) -> bool:
    return any(same_person(name, other) for other in by_family.get(name_parts(name)[-1:], [])[:_MOST_DESCRIBED])


def _joined_or_halved(names: Names) -> Names:
    """Of two readings of the same words, the likelier."""
    kept: Names = []
    for name in names:
        halves = [one for one in kept[-2:] if "half" in one.features and one.positions == name.positions]
        if "joined" not in name.features:
            kept.append(name)
        elif _outweighs(name, halves):
            kept[len(kept) - len(halves) :] = [name]
    return kept


def _outweighs(joined: Candidate[str], halves: Names) -> bool:
    is_claimed = all(joined.features["claimed"] > max(half.features["claimed"], 0) for half in halves)
    least = _JOINED_IF_HELD if is_claimed or joined.features["in a link"] else _JOINED
    return joined.probability > least * sum([one.probability for one in halves])


def _in_one_script(names: Names, reading: Reading) -> Names:
    """A page may give each name in Latin letters too. The authors' own script is that of the title."""
    title = reading.seen[reading.labelling.title_position].value
    likely = _above(names, _POSSIBLE)
    own = sum([_is_latin(name.value) == _is_latin(title) for name in likely])
    is_translated = reading.is_paper and own > 0 and len(likely) - own >= (own + 1) // 2
    if not is_translated:
        return names
    lines = {name.positions[0] for name in likely if _is_latin(name.value) == _is_latin(title)}

    def is_foreign_colleague(name: Candidate[str]) -> bool:
        return name.positions[0] in lines and any(f"before: {mark}" in name.features for mark in ",、")

    return [name for name in names if _is_latin(name.value) == _is_latin(title) or is_foreign_colleague(name)]


def _is_latin(text: str) -> bool:
    return text.isascii() or 3 * sum(["\u0370" <= char < "\u1e00" or char >= "\u3040" for char in text]) < len(text)


def _of_probabilities(inside: list[float], outside: list[float]) -> Features:
    exact = 1.0  # about how likely it is that these names are authors and no others
    for probability in inside:
        exact *= min(0.01 + 1.5 * probability, 1.0)
    for probability in outside:
        exact *= min(1.21 - 1.2 * probability, 1.0)
    return {
        "least": min(inside),
        "mean": sum(inside) / len(inside),
        "most": max(inside),
        "best left out": max(outside, default=0),
        "all left out": sum(outside),
        "exact": exact,
    }


def _of_places(inside: Names, outside: Names) -> Features:
    """A name that is left out tells against a list if it stands with it, and hardly from among the references."""
    if not inside:
        return {"in bylines": -1}
    weights: dict[str, float] = {}
    for name in inside:
        weights[name_key(name.value)] = max(weights.get(name_key(name.value), 0), _in_a_byline(name))
    head = max(inside, key=_in_a_byline)
    settings = {name.features["setting"] for name in inside if _in_a_byline(name) >= 0.5 * _in_a_byline(head)}
    blocks = {name.positions[0] + step for name in inside if name.features["setting"] in settings for step in _NEARBY}
    missed = max([_in_a_byline(name) for name in outside], default=0)
    return {
        "in bylines": sum(weights.values()) / len(weights),
        "least in a byline": min(weights.values()),
        "most in a byline": _in_a_byline(head),
        "left out of a byline": missed,
        "beside the left out": min(weights.values()) - missed,
        "left out nearby": max([name.probability for name in outside if name.positions[0] in blocks], default=0),
        "kin left out": max([name.probability for name in outside if name.features["setting"] in settings], default=0),
        "of one setting": len({name_key(n.value) for n in inside if n.features["setting"] in settings}) / len(weights),
        "from title": min([name.features["from title"] for name in inside]),
        "left out from title": min([n.features["from title"] for n in _above(outside, _LIKELY)], default=999),
    }


def _in_a_byline(name: Candidate[str]) -> float:
    return name.probability * name.features["marginal"]


def _gather(claimed: Claims, names: Names) -> Lists:
    found: Lists = {}
    known: dict[tuple[float, ...], Candidate[list[str]]] = {}
    for way, selection in _selections(names) if names else []:
        members = tuple([name.features["order"] for name in selection])
        if selection and members not in known:
            selection = _in_order_of_fullest(selection)
            is_marked = all("after: ^" in name.features for name in selection) and _is_one_setting(selection)
            listed = distinct([(name.value, name.positions[0]) for name in selection], is_marked)
            candidate = Candidate(listed, "page", {}, list(dict.fromkeys([name.positions[0] for name in selection])))
            known[members] = found.setdefault(tuple([name_key(name) for name in listed]), candidate)
        if selection:
            known[members].features[f"shown: {way}"] = 1
    in_page_order = {frozenset(keys): keys for keys in list(found)[::-1] if len(set(keys)) == len(keys)}
    for source, listed in claimed.items():
        keys = tuple([name_key(name) for name in listed])
        if keys not in found and len(order := in_page_order.get(frozenset(keys), ())) == len(keys):
            by_key = dict(zip(keys, listed, strict=True))
            keys, listed = order, [by_key[key] for key in order]
        candidate = found.setdefault(keys, Candidate(listed, f"metadata ({source})", {}))
        candidate.features[source] = 1
        candidate.value = [max(pair, key=_fullness) for pair in zip(candidate.value, listed, strict=True)]
    return found


def _in_order_of_fullest(names: Names) -> Names:
    """A name that stands alone before the list, as the corresponding author's may, takes its place in the list."""
    if len(names) < 3 or names[0].positions == names[1].positions or names[1].positions != names[2].positions:
        return names
    listed = {name_key(name.value) for name in names[1:] if name.positions == names[1].positions}
    return [*names[1:], names[0]] if name_key(names[0].value) in listed else names


def _selections(names: Names) -> list[tuple[str, Names]]:
    by_setting: dict[float, Names] = {}
    for name in names:
        by_setting.setdefault(name.features["setting"], []).append(name)
    best = max(names, key=lambda name: name.probability)
    selections = []
    for rank, kin in enumerate(sorted(by_setting.values(), key=lambda kin: -sum([n.probability for n in kin]))[:2]):
        top = max([name.probability for name in kin])
        if top > 0.3 * best.probability:
            selections.append((f"kin {rank}", _above(kin, _HARDLY * top)))
            selections.append((f"likely kin {rank}", _above(kin, 0.35 * top)))
    # Names that are marked up alike vouch for one another.
    vouched = {setting for setting, kin in by_setting.items() if median([n.probability for n in kin]) > _LIKELY}
    possible, sure_blocks = _above(names, _HARDLY), {name.positions[0] for name in _above(names, _LIKELY)}
    return [
        *selections,
        ("vouched", [name for name in possible if name.probability > 0.5 or name.features["setting"] in vouched]),
        ("firsts", [n for n in _above(by_setting[best.features["setting"]], _HARDLY) if not n.features["number"]]),
        ("likely", _above(names, 0.5)),
        ("possible", _above(names, _POSSIBLE)),
        ("block", [name for name in _above(names, 0.15 * best.probability) if name.positions == best.positions]),
        ("blocks", [name for name in possible if name.positions[0] in sure_blocks]),
        ("best", [best]),
        ("whole lines", [n for n in by_setting[best.features["setting"]] if n.features["covered"] > _SURE]),
        ("run", _run_around(best, names)),
        *[(f"above gap {rank}", _above(names, least)) for rank, least in enumerate(_widest_gaps(names))],
    ]


def _widest_gaps(names: Names) -> list[float]:
    """The probabilities below the steepest falls from one name to the next."""
    falling = [*sorted([name.probability for name in names], reverse=True), 0.0]
    steepest = nlargest(_MOST_GAPS, pairwise(falling), key=lambda pair: (pair[0] + _POSSIBLE) / (pair[1] + _POSSIBLE))
    return [lower for higher, lower in steepest if higher > _HARDLY]


def _run_around(best: Candidate[str], names: Names) -> Names:
    """The likely names that follow one another with no unlikely one between them."""
    runs = [list(run) for _, run in groupby(names, lambda name: name.probability >= 0.5 * best.probability)]
    return next(run for run in runs if best in run)


def _above(names: Names, least: float) -> Names:
    return [name for name in names if name.probability > least]


def _is_one_setting(names: Names) -> bool:
    return len({(name.features["setting"], name.positions[0]) for name in names}) == 1


def _fullness(name: str) -> tuple[bool, int]:
    return not (name.isupper() or name.islower()), len(name_parts(name))
