"""Candidates for single names on the page, and then for the whole list of authors."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from urllib.parse import urlsplit

from scrapy_webextract.fields.byline import EDGE, LABELS, NOT_AUTHORS, Byline, Name, split_names
from scrapy_webextract.fields.names import is_group, name_key, name_parts, same_person, usual_form
from scrapy_webextract.label.clues import SHORT
from scrapy_webextract.label.hints import inline_hints
from scrapy_webextract.label.labelling import Candidate, Labelling, bit_features
from scrapy_webextract.label.prelabels import BYLINE, DATE
from scrapy_webextract.metadata import texts
from scrapy_webextract.page import Node
from scrapy_webextract.page.model import BOLD, BUTTON, HIDDEN, LINK
from scrapy_webextract.text import squeezed
from scrapy_webextract.words import CUES

_PROFILE_LINK = re.compile(r"aut[he]?[ou]|profil|people|person|staff|user|contrib|writer|journalist|orcid|mailto", re.I)
_SEVERAL = re.compile(r"[;&|/、，(]|\s(?:and|und|et|y|e|-|–)\s|^(?:by|von|par|por)\s|[\u3400-\u9fff]", re.I)
_REPORTER = re.compile(r"(?:记者|作者|文[/／｜|])[^。）)]{2,40}")
_AUTHOR_CUES = CUES["by author"]
_MOST_DOUBTFUL_BLOCKS = 12
_MOST_DOUBTFUL_NAMES = 6  # in a block that is hardly a byline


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
            if "://" in value:
                continue
            is_listed = len(values) > 1 and source in ("citation", "dc", "contributor") and ";" not in value
            if is_listed or not (_SEVERAL.search(value) or "," in value):
                names.append(usual_form(value.strip(",; ")))
            elif ";" in value and source in ("citation", "dc"):
                names += [usual_form(part.strip()) for part in value.split(";") if part.strip()]
            elif source == "citation" and value.count(",") == 1:
                names.append(usual_form(value))
            else:
                found = split_names(value, evidence.dates, evidence.language)
                names += [name.text for name in found if not name.label & NOT_AUTHORS]
        # Two authors of one paper may share a name; a tag that repeats is far likelier.
        if names := _distinct([name for name in names if name_parts(name)]):
            lists[source] = names
    return lists


def name_candidates(labelling: Labelling, claimed: dict[str, list[str]]) -> list[Candidate[str]]:
    evidence, clues = labelling.evidence, labelling.clues
    claimed_keys = Counter(key for names in claimed.values() for key in set(map(name_key, names)))
    sites = _site_keys(labelling)
    candidates: list[Candidate[str]] = []
    for position in _byline_positions(labelling):
        block, marginal = clues[position].block, float(labelling.marginals[position, BYLINE])
        byline = Byline(block)
        text = byline.text
        if len(text) > SHORT and marginal < 0.02:
            reporter = _REPORTER.search(text, 0, 80) or _REPORTER.search(text, len(text) - 50)
            text = EDGE * reporter.start() + reporter[0] if reporter else text[:100]
        names = split_names(text, evidence.dates, evidence.language)
        before = clues[position - 1] if position else None
        inherited = (
            before.cues & LABELS
            if before
            and len(before.words) < 5
            and not before.name_share > 0.9 * (not before.is_label) + 2 * before.is_label
            else 0
        )
        covered = sum(name.end - name.start for name in names) / len(byline.text)
        for number, name in enumerate(names if marginal > 0.02 else names[:_MOST_DOUBTFUL_NAMES]):
            if name.label & NOT_AUTHORS or (not name.label and before and before.is_label and inherited & NOT_AUTHORS):
                continue
            node = byline.nodes[min(bisect(byline.ends, name.start), len(byline.nodes) - 1)]
            features = _of_name(labelling, name.text, sites) | _of_setting(name, node, text) | bit_features("inherited", inherited) | {
                "claimed": claimed_keys[name_key(name.text)] if claimed_keys else -1,
                "number": number,
                "names": len(names),
                "covered": covered,
            }  # fmt: skip
            candidates.append(Candidate(name.text, "page", features, [position]))
    keys = [name_key(candidate.value) for candidate in candidates]
    mentions, weights = Counter(keys), Counter[str]()
    for key, candidate in zip(keys, candidates, strict=True):
        weights[key] = max(weights[key], labelling.marginals[candidate.positions[0], BYLINE])
    for key, candidate in zip(keys, candidates, strict=True):
        candidate.features |= {"mentions": mentions[key], "best-mention": weights[key]}
    return candidates


def list_candidates(
    labelling: Labelling, claimed: dict[str, list[str]], names: list[Candidate[str]]
) -> list[Candidate[list[str]]]:
    """`names` are in page order, with their probabilities."""
    found: dict[tuple[str, ...], Candidate[list[str]]] = {}
    for source, listed, positions in (
        *_shown_lists(labelling, names),
        *((source, listed, []) for source, listed in claimed.items()),
    ):
        key = tuple(map(name_key, listed))
        candidate = found.setdefault(
            key, Candidate(listed, "page" if positions else f"metadata ({source})", {}, positions)
        )
        candidate.features[source] = 1
        if not positions:
            candidate.value = [max(pair, key=_fullness) for pair in zip(candidate.value, listed, strict=True)]

    shown: dict[str, float] = {}
    for name in names:
        key_of_name = name_key(name.value)
        shown[key_of_name] = max(shown.get(key_of_name, 0), name.probability)
    sites = _site_keys(labelling)
    page_words = {word for clue in labelling.clues for word in clue.words} if claimed else set()
    claimed_keys = {name_key(name) for listed in claimed.values() for name in listed}
    for keys, candidate in found.items():
        inside = [shown.get(key, 0) for key in keys]
        members = set(keys)
        outside = [probability for key, probability in shown.items() if key not in members]
        shapes = [_of_name(labelling, name, sites) for name in candidate.value[:12]]
        candidate.features |= {f"has-{source}": len(listed) / len(keys) for source, listed in claimed.items()}
        candidate.features |= {f"most-{name}": max(shape[name] for shape in shapes) for name in shapes[0]}
        candidate.features |= {
            "least-parts": min(shape["parts"] for shape in shapes),
            "length": len(keys),
            "least": min(inside),
            "mean": sum(inside) / len(inside),
            "most": max(inside),
            "best-left-out": max(outside, default=0),
            "all-left-out": sum(outside),
            "claimed": len(members & claimed_keys) / len(members) if claimed else -1,
            "claims-left-out": len(claimed_keys - members),
            "sources": sum(source in candidate.features for source in claimed),
            "on-page": sum(set(name_parts(name)) <= page_words for name in candidate.value) / len(keys)
            if claimed
            else -1,
            "rivals": len(found),
            "longest-rival": max(map(len, found)) / len(keys),
            "scholarly": labelling.evidence.claims.is_scholarly,
        }
    return list(found.values())


def _byline_positions(labelling: Labelling) -> list[int]:
    marginals = labelling.marginals[:, BYLINE] + 0.1 * labelling.marginals[:, DATE]
    weights = marginals.tolist()
    sure, doubtful = [], []
    for position, clue in enumerate(labelling.clues):
        weight = weights[position]
        if weight > 0.05:
            sure.append(position)
        elif len(clue.block.text) <= SHORT:
            weight += 0.01 * (
                bool(clue.opening & _AUTHOR_CUES)
                + clue.names_author
                + (-2 <= position - labelling.title_position <= 4 and position != labelling.title_position)
            )
            weight += 0.01 * bool(clue.cues & CUES["author"] and not clue.block.text.isascii())
            if weight > 0.002:
                doubtful.append((weight, position))
        elif labelling.evidence.language == "zh" and ("记者" in clue.block.text or "作者" in clue.block.text[-50:]):
            doubtful.append((0.01, position))
    return sorted(sure + [position for _, position in sorted(doubtful, reverse=True)[:_MOST_DOUBTFUL_BLOCKS]])


def _shown_lists(labelling: Labelling, names: list[Candidate[str]]) -> Iterator[tuple[str, list[str], list[int]]]:
    if not names:
        return
    best = max(names, key=lambda name: name.probability)
    first = next(name for name in names if name.probability >= 0.8 * best.probability)

    def setting(name: Candidate[str]) -> tuple[int, float]:
        return labelling.clues[name.positions[0]].place.path, name.features["depth"]

    selections = {
        "likely": [name for name in names if name.probability > 0.5],
        "possible": [name for name in names if name.probability > 0.15],
        "best": [best],
    }
    for label, lead in (("best", best), ("first", first)):
        selections[f"{label}-block"] = [
            name for name in names if name.positions == lead.positions and name.probability > 0.03
        ]
        selections[f"{label}-kin"] = [
            name for name in names if setting(name) == setting(lead) and name.probability > 0.03
        ]
    for label, selection in selections.items():
        if selection:
            positions = list(dict.fromkeys(name.positions[0] for name in selection))
            yield (
                f"shown-{label}",
                _distinct([name.value for name in selection], [name.positions[0] for name in selection]),
                positions,
            )


def _distinct(names: list[str], positions: list[int] | None = None) -> list[str]:
    """Each person once. Within one block, "J. Li" and "Jun Li" are two people."""
    kept: list[tuple[str, int]] = []
    by_word: dict[str, list[int]] = {}
    spellings = set()
    for name, position in zip(names, positions or [0] * len(names), strict=True):
        parts = name_parts(name)
        word = parts[-1] if parts else ""
        twins = by_word.setdefault(word, [])
        if parts in spellings or any(kept[n][1] != position and same_person(kept[n][0], name) for n in twins[:20]):
            continue
        spellings.add(parts)
        twins.append(len(kept))
        kept.append((name, position))
    return [name for name, _ in kept]


def _fullness(name: str) -> tuple[bool, int]:
    return not (name.isupper() or name.islower()), len(name_parts(name))


def _site_keys(labelling: Labelling) -> list[str]:
    host = urlsplit(labelling.evidence.page.url or "").hostname or ""
    return [squeezed(name) for name in (host, *labelling.evidence.claims.site_names)]


def _of_name(labelling: Labelling, name: str, sites: list[str]) -> dict[str, float]:
    """What a name looks like by itself."""
    parts = name_parts(name)
    entries = [labelling.model.lexicon.get(word, 0) for word in name.lower().split() if len(word) > 2] or [0]
    key = "".join(parts)
    return {
        "parts": len(parts),
        "characters": len(name),
        "initials": name.count("."),
        "upper": name.isupper(),
        "lower": name.islower(),
        "caseless": name.lower() == name.upper(),
        "group": is_group(name),
        "cues": bool(CUES.within(list(parts)) & ~CUES["by"]),
        "site": any(key in site for site in sites),
        "commonest": max(entries) // 10,
        "rarest": min(entries) // 10,
        "lowest-case": max(entry % 10 for entry in entries),
        "highest-case": min(entry % 10 for entry in entries),
        "last-common": entries[-1],
    }


def _of_setting(name: Name, node: Node, text: str) -> dict[str, float]:
    """What stands around a name."""
    link = next((one for one in node.lineage(node.holder) if one.tag == "a"), None) if node.within & LINK else None
    after = text[name.end : name.end + 6].replace(EDGE, "").lstrip()[:1]
    before = text[max(name.start - 6, 0) : name.start].replace(EDGE, "").rstrip()[-1:]
    return {
        **bit_features("label", name.label),
        **bit_features("trailer", name.trailer),
        **bit_features("hint", inline_hints(node)),
        **bit_features("within", node.within & (LINK | BOLD | HIDDEN | BUTTON)),
        f"after={_mark(after)}": 1,
        f"before={_mark(before)}": 1,
        "whole": name.whole,
        "first-after-label": name.first_after_label,
        "start": name.start,
        "depth": node.depth - node.holder.depth,
        "profile-link": bool(link and _PROFILE_LINK.search(link.attrs.get("href", "")[:200])),
    }


def _mark(char: str) -> str:
    return "0" if char.isdigit() else "a" if char.isalpha() else char if char in ",;:^&|()/：" else "?"
