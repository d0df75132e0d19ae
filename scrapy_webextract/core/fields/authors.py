"""Candidates for the whole list of authors: what metadata claims, and selections of the names on the page."""

import re
from collections.abc import Iterator
from math import prod
from statistics import median

from scrapy_webextract.core.fields.byline_markup import promises_more_authors
from scrapy_webextract.core.fields.people import name_features
from scrapy_webextract.core.label.labelling import Candidate, Labelling
from scrapy_webextract.core.metadata import texts
from scrapy_webextract.core.text.bylines import NOT_AUTHORS, split_names
from scrapy_webextract.core.text.names import name_key, name_parts, same_person, usual_form

_SEVERAL = re.compile(r"[,;&|/、，(]|\s(?:and|und|et|y|e|og|och|en|-|–)\s|^(?:by|von|par|por)\s|[\u3400-\u9fff]", re.I)
_SHAPES = ("parts", "characters", "upper", "lower", "chinese", "group", "cues", "site", "named", "ordinary")
_HARDLY, _SURE = 0.03, 0.9


def claimed_lists(labelling: Labelling) -> dict[str, list[str]]:
    """The authors that each source of metadata claims."""
    evidence = labelling.evidence
    claims = dict(evidence.claims.authors)
    if not any(claims.values()):
        for key in ("authors", "author", "authorName"):
            if names := next(filter(None, map(texts, evidence.metadata.inline.values(key))), None):
                claims["script"] = names
                break
    lists = {}
    for source, values in claims.items():
        names = []
        for value in dict.fromkeys(values):
            if "://" in value or not any(map(str.isalpha, value)):
                continue
            is_listed = len(values) > 1 and source in ("citation", "dc", "contributor") and ";" not in value
            if is_listed or not _SEVERAL.search(value):
                names.append(usual_form(value.strip(",; ")))
            elif ";" in value and source in ("citation", "dc"):
                names += [usual_form(part.strip()) for part in value.split(";") if part.strip()]
            elif (
                source in ("citation", "dc")
                and value.count(",") == 1
                and value.partition(",")[0].count(" ") < 2 + (source == "citation")
            ):
                names.append(usual_form(value))
            else:
                found = split_names(value, evidence.dates, evidence.language)
                names += [name.text for name in found if not name.label & NOT_AUTHORS]
        # Two authors of one paper may share a name; a tag that repeats is far likelier.
        if names := _distinct([(name, 0) for name in names if name_parts(name)]):
            lists[source] = names
    return lists


def list_candidates(
    labelling: Labelling, claimed: dict[str, list[str]], names: list[Candidate[str]]
) -> list[Candidate[list[str]]]:
    """`names` are in page order, with their probabilities."""
    found = _gather(claimed, names)
    # A byline may stop at "et al." where the tags go on.
    cited = tuple(map(name_key, claimed.get("citation", ())))
    for keys in [keys for keys in found if len(keys) < len(cited) and keys == cited[: len(keys)]]:
        if any(_is_cut_short(labelling, position) for position in found[keys].positions[-1:]):
            del found[keys]
    shown: dict[str, float] = {}
    for name in names:
        shown[name_key(name.value)] = max(shown.get(name_key(name.value), 0), name.probability)
    family_of = {name_key(name.value): name_parts(name.value)[-1:] for name in names}
    claimed_keys = {name_key(name) for listed in claimed.values() for name in listed}
    shapes = {name.value: name.features for name in names}
    for keys, candidate in found.items():
        members, families = set(keys), {name_parts(name)[-1:] for name in candidate.value}
        inside = [shown.get(key, 0) for key in keys]
        # "J. Doe" in the citation is not left out of a list that has "Jane Doe".
        outside = [p for key, p in shown.items() if key not in members and family_of[key] not in families]
        own = [shapes.get(name) or name_features(labelling, name) for name in candidate.value[:12]]
        features = candidate.features
        features |= {f"has-{source}": len(listed) / len(keys) for source, listed in claimed.items()}
        features |= {f"most-{name}": max([shape[name] for shape in own]) for name in _SHAPES}
        features |= {
            "least-parts": min(shape["parts"] for shape in own),
            "length": len(keys),
            "least": min(inside),
            "mean": sum(inside) / len(inside),
            "most": max(inside),
            "best-left-out": max(outside, default=0),
            "all-left-out": sum(outside),
            "exact": prod(min(0.01 + 1.5 * p, 1) for p in inside) * prod(min(1.21 - 1.2 * p, 1) for p in outside),
            "claimed": len(members & claimed_keys) / len(members) if claimed else -1,
            "claims-left-out": len(claimed_keys - members),
            "sources": sum(source in features for source in claimed),
            "ways": sum(name.startswith("shown-") for name in features),
            "rivals": len(found),
            "longest-rival": max(map(len, found)) / len(keys),
        }
    best = max((candidate.features["exact"] for candidate in found.values()), default=0)
    for candidate in found.values():
        candidate.features["of-best"] = candidate.features["exact"] / (best or 1)
    if any(one.features["least"] > 0.6 > one.features["best-left-out"] for one in found.values()):
        return [one for one in found.values() if one.features["sources"] or one.features["best-left-out"] < _SURE]
    return list(found.values())


def _is_cut_short(labelling: Labelling, position: int) -> bool:
    return any(promises_more_authors(clue.block) for clue in labelling.clues[position : position + 2])


def _gather(claimed: dict[str, list[str]], names: list[Candidate[str]]) -> dict[tuple[str, ...], Candidate[list[str]]]:
    found: dict[tuple[str, ...], Candidate[list[str]]] = {}
    for way, selection in _selections(names):
        if listed := _distinct([(name.value, name.positions[0]) for name in selection]):
            positions = list(dict.fromkeys(name.positions[0] for name in selection))
            candidate = found.setdefault(tuple(map(name_key, listed)), Candidate(listed, "page", {}, positions))
            candidate.features[f"shown-{way}"] = 1
    in_page_order = {frozenset(keys): keys for keys in reversed(found) if len(set(keys)) == len(keys)}
    for source, listed in claimed.items():
        keys = tuple(map(name_key, listed))
        if keys not in found and len(order := in_page_order.get(frozenset(keys), ())) == len(keys):
            by_key = dict(zip(keys, listed, strict=True))
            keys, listed = order, [by_key[key] for key in order]
        candidate = found.setdefault(keys, Candidate(listed, f"metadata ({source})", {}))
        candidate.features[source] = 1
        candidate.value = [max(pair, key=_fullness) for pair in zip(candidate.value, listed, strict=True)]
    return found


def _selections(names: list[Candidate[str]]) -> Iterator[tuple[str, list[Candidate[str]]]]:
    if not names:
        return
    by_setting: dict[float, list[Candidate[str]]] = {}
    for name in names:
        by_setting.setdefault(name.features["setting"], []).append(name)
    groups = sorted(by_setting.values(), key=lambda kin: -sum(name.probability for name in kin))
    best = max(names, key=lambda name: name.probability)
    for rank, kin in enumerate(groups[:2]):
        top = max(name.probability for name in kin)
        if top > 0.3 * best.probability:
            yield f"kin-{rank}", [name for name in kin if name.probability > _HARDLY * top]
            yield f"likely-kin-{rank}", [name for name in kin if name.probability > 0.35 * top]
    # Names that are marked up alike vouch for one another.
    typical = {setting: median(name.probability for name in kin) for setting, kin in by_setting.items()}
    yield (
        "vouched",
        [n for n in names if n.probability > 0.5 or (n.probability > _HARDLY and typical[n.features["setting"]] > 0.6)],
    )
    yield (
        "firsts",
        [n for n in by_setting[best.features["setting"]] if not n.features["number"] and n.probability > _HARDLY],
    )
    yield "likely", [name for name in names if name.probability > 0.5]
    yield "possible", [name for name in names if name.probability > 0.2]
    yield "block", [n for n in names if n.positions == best.positions and n.probability > 0.15 * best.probability]
    yield "best", [best]


def _distinct(names: list[tuple[str, int]]) -> list[str]:
    """Each person once, of names with their blocks. Within one block, "J. Li" and "Jun Li" are two people."""
    kept: list[tuple[str, int]] = []
    by_word: dict[tuple[str, ...], list[tuple[str, int]]] = {}
    spellings = set()
    for name, position in names:
        parts = name_parts(name)
        twins = by_word.setdefault(parts[-1:], [])
        if parts in spellings or any(block != position and same_person(twin, name) for twin, block in twins[:20]):
            continue
        spellings.add(parts)
        twins.append((name, position))
        kept.append((name, position))
    return [name for name, _ in kept]


def _fullness(name: str) -> tuple[bool, int]:
    return not (name.isupper() or name.islower()), len(name_parts(name))
