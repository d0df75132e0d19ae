"""Candidates for the whole list of authors: what metadata claims, and selections of the names on the page."""

from typing import Final

from scrapy_webextract.core.features.columns import Features
from scrapy_webextract.core.fields.authors.claims import CATALOGUED, claimed_lists, distinct
from scrapy_webextract.core.fields.authors.features import name_features
from scrapy_webextract.core.fields.authors.markup import promises_more_authors
from scrapy_webextract.core.fields.authors.names import name_candidates
from scrapy_webextract.core.fields.authors.selections import (
    HARDLY,
    LIKELY,
    POSSIBLE,
    SURE,
    Names,
    above,
    is_labelled,
    selections,
    stand_together,
)
from scrapy_webextract.core.fields.authors.winnowing import posters, winnowed
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.metadata import Claims
from scrapy_webextract.core.text.names import name_key, name_parts, same_person

Lists = dict[tuple[str, ...], Candidate[list[str]]]  # by the keys of their names

_SHAPES: Final = (
    "parts", "characters", "upper", "lower", "chinese", "group", "institution", "cues", "site",
    "masthead", "named", "ordinary", "place", "outlet",
)  # fmt: skip
_NEARBY: Final = range(-2, 3)  # blocks
_MOST_DESCRIBED: Final = 8  # names of one list


def list_candidates(reading: Reading) -> list[Candidate[list[str]]]:
    claimed = claimed_lists(reading.evidence, reading.is_paper)
    names = sorted(reading.ranked("name", name_candidates), key=lambda name: name.features["order"])
    names = winnowed(names, reading)
    if posted := posters(names, reading):
        names = [name for name in names if name_key(name.value) not in posted]
        claimed = {source: listed for source, listed in claimed.items() if name_key(listed[0]) not in posted}
    found = _gather(claimed, names)
    catalogued = [{name_key(name) for name in listed} for source, listed in claimed.items() if source in CATALOGUED]
    for keys in [keys for keys in found if any(set(keys) < listed for listed in catalogued)]:
        # A byline may stop at "et al.", or fold names away, where the tags have them all.
        shown = {at + step for at in found[keys].positions[-2:] for step in (0, 1)}
        if any(promises_more_authors(reading.seen[at].block) for at in shown if at < len(reading.seen)):
            del found[keys]
    _describe(found, claimed, names, reading)
    lists = list(found.values())
    if any(one.features["least"] > LIKELY > one.features["best left out"] for one in lists):
        return [one for one in lists if one.features["sources"] or one.features["best left out"] < SURE]
    return lists


def _describe(found: Lists, claimed: Claims, names: Names, reading: Reading) -> None:
    shown: dict[str, float] = {}
    for name in names:
        shown[name_key(name.value)] = max(shown.get(name_key(name.value), 0), name.probability)
    spelling = {name_key(name.value): name.value for name in names}
    possible = [(name_key(name.value), name) for name in above(names, HARDLY)]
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
        inside, left_out = [n for k, n in possible if k in members], [n for k, n in possible if k in outside]
        features |= _of_places(inside, left_out) | _of_company(inside, left_out)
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
        "left out from title": min([n.features["from title"] for n in above(outside, LIKELY)], default=999),
    }


def _of_company(inside: Names, outside: Names) -> Features:
    """Whether a list breaks off within a line, a row of like lines, or what stands under the authors' label."""
    ends = {name.positions[0]: name for name in above(inside, POSSIBLE)}
    edges = [*ends.values()][:_MOST_DESCRIBED] + [*ends.values()][-1:]
    in_row = [name for name in outside if any(stand_together(name, member) for member in edges)]
    labelled = {name_key(name.value) for name in inside if is_labelled(name)}
    keys = {name_key(name.value) for name in inside}
    follows_by = any("label: by" in name.features and name.features["first after label"] for name in inside)
    return {
        "left out of a line": max([name.probability for name in outside if name.positions[0] in ends], default=0),
        "left out of a row": max([name.probability for name in in_row], default=0),
        "all left out of a row": sum([name.probability for name in in_row]),
        "credited": bool(labelled) or follows_by,
        "labelled left out": max([name.probability for name in outside if is_labelled(name)], default=0),
        "labelled": len(labelled) / len(keys) if labelled else -any(map(is_labelled, outside)),
    }


def _in_a_byline(name: Candidate[str]) -> float:
    return name.probability * name.features["marginal"]


def _gather(claimed: Claims, names: Names) -> Lists:
    found: Lists = {}
    known: dict[tuple[float, ...], Candidate[list[str]]] = {}
    in_page_order: dict[frozenset[str], tuple[str, ...]] = {}  # which overrules that of the tags, if it is one list's
    for way, selection in selections(names) if names else []:
        members = tuple([name.features["order"] for name in selection])
        if selection and members not in known:
            selection = _in_order_of_fullest(selection)
            is_marked = all("after: ^" in name.features for name in selection) and _is_one_setting(selection)
            listed = distinct([(name.value, name.positions[0]) for name in selection], is_marked)
            candidate = Candidate(listed, "page", {}, list(dict.fromkeys([name.positions[0] for name in selection])))
            keys = tuple([name_key(name) for name in listed])
            known[members] = first = found.setdefault(keys, candidate)
            first.value = _fuller(first.value, listed)
            if len({name.features["setting"] for name in selection}) == 1 and len(set(keys)) == len(keys):
                in_page_order.setdefault(frozenset(keys), keys)
        if selection:
            known[members].features[f"shown: {way}"] = 1
    for source, listed in claimed.items():
        keys = tuple([name_key(name) for name in listed])
        if keys not in found and len(order := in_page_order.get(frozenset(keys), ())) == len(keys):
            by_key = dict(zip(keys, listed, strict=True))
            keys, listed = order, [by_key[key] for key in order]
        candidate = found.setdefault(keys, Candidate(listed, f"metadata ({source})", {}))
        candidate.features[source] = 1
        candidate.value = _fuller(candidate.value, listed)
    return found


def _in_order_of_fullest(names: Names) -> Names:
    """A name that stands alone before the list, as the corresponding author's may, takes its place in the list."""
    if len(names) < 3 or names[0].positions == names[1].positions or names[1].positions != names[2].positions:
        return names
    listed = {name_key(name.value) for name in names[1:] if name.positions == names[1].positions}
    return [*names[1:], names[0]] if name_key(names[0].value) in listed else names


def _is_one_setting(names: Names) -> bool:
    return len({(name.features["setting"], name.positions[0]) for name in names}) == 1


def _fuller(names: list[str], same: list[str]) -> list[str]:
    return [max(pair, key=_fullness) for pair in zip(names, same, strict=True)]


def _fullness(name: str) -> tuple[bool, int]:
    return not (name.isupper() or name.islower()), len(name_parts(name))
