"""Candidates for single names on the page."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Container
from heapq import nlargest

from scrapy_webextract.core.fields.byline_markup import Byline, link_of
from scrapy_webextract.core.label.clues import SHORT
from scrapy_webextract.core.label.hints import HINTS, inline_hints
from scrapy_webextract.core.label.labelling import Candidate, Labelling, bit_features
from scrapy_webextract.core.label.prelabels import BODY, BYLINE, DATE
from scrapy_webextract.core.page import Node
from scrapy_webextract.core.page.model import BOLD, BUTTON, HIDDEN, LINK
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.bylines import EDGE, LABELS, NOT_AUTHORS, Name, split_names
from scrapy_webextract.core.text.names import is_chinese_name, is_group, name_key, name_parts
from scrapy_webextract.core.text.scripts import HAN_RUN
from scrapy_webextract.core.text.words import CUES, table
from scrapy_webextract.core.text.words import words as word_list

_PROFILE_LINK = re.compile(r"aut[he]?[ou]|profil|people|person|staff|user|contrib|writer|journalist|orcid|mailto", re.I)
# Chinese reports name their writers in brackets, or before the word for "reports", at either end of a paragraph.
_CREDIT_LINE = re.compile(r"[（(【\[][^（(【\[。]{2,60}?[）)】\]]|记者[^。，]{2,20}?(?=报道)|作者[:：][^。]{2,30}")
_BY_CUES, _AUTHOR_CUES, _NOT_BY = CUES["by author"], CUES["author"], ~CUES["by"]
_AUTHOR_HINT, _OTHER_PEOPLE = HINTS["author"], HINTS["reference"] | HINTS["comment"] | HINTS["related"]
_PARTICLES = word_list("names", "particles")
_SURE = 0.05
_MOST_DOUBTFUL_BLOCKS = 5
_MOST_DOUBTFUL_NAMES = 5  # in a block that is hardly a byline
_ENDS = 70  # characters


def name_candidates(labelling: Labelling, claimed: dict[str, list[str]]) -> list[Candidate[str]]:
    """In page order. Those that are marked up alike have the same number as their feature "setting"."""
    claimed_keys = Counter(key for names in claimed.values() for key in set(map(name_key, names)))
    settings: dict[tuple[int, str, str | None, int], int] = {}
    candidates: list[Candidate[str]] = []
    for position in _byline_positions(labelling):
        clue = labelling.clues[position]
        byline = Byline(clue.block)
        names = _names_in(byline.text, labelling, position)
        before = labelling.clues[position - 1] if position else None
        inherited = before.cues & LABELS if before and len(before.words) < 5 and before.is_label else 0
        of_block = bit_features("inherited", inherited) | {
            "names": len(names),
            "covered": sum(name.end - name.start for name in names) / len(byline.text),
        }
        for number, name in enumerate(names):
            if (name.label or inherited) & NOT_AUTHORS:
                continue
            if name.trailer & CUES["editor"] and labelling.evidence.is_scholarly:  # in news, that is the writer's post
                continue
            if labelling.evidence.language == "zh" and _is_chinese_word(name, inherited, claimed_keys, byline.text):
                continue
            node = byline.nodes[min(bisect(byline.ends, name.start), len(byline.nodes) - 1)]
            features = name_features(labelling, name.text) | _of_setting(name, node, byline.text) | of_block
            setting = (clue.place.path, node.tag, node.attrs.get("class"), node.depth)
            features["setting"] = settings.setdefault(setting, len(settings))
            features["claimed"] = claimed_keys[name_key(name.text)] if claimed_keys else -1
            features["number"] = number
            candidates.append(Candidate(name.text, "page", features, [position]))
    if labelling.evidence.is_scholarly:
        candidates = [one for one in candidates if not _is_employer(one.value)] or candidates
    if labelling.evidence.language == "zh":
        candidates = _without_chinese_asides(candidates)
    _compare(candidates, labelling.marginals[:, BYLINE].tolist())
    return candidates


def name_features(labelling: Labelling, name: str) -> dict[str, float]:
    """What a name looks like by itself."""
    parts, lexicon = name_parts(name), labelling.model.lexicon
    words = [word for word in parts if len(word) > 1 and word not in _PARTICLES]
    entries = [lexicon.entries.get(word, 0) % 100 for word in words] or [0]
    key, initials = "".join(parts), sum([len(word) == 1 for word in parts])
    return {
        "parts": len(words) + initials,
        "characters": len(name),
        "initials": initials,
        "upper": name.isupper(),
        "lower": name.islower(),
        "caseless": name.lower() == name.upper(),
        "chinese": is_chinese_name(name),
        "group": is_group(name),
        "cues": bool(CUES.within(words) & _NOT_BY),
        "site": any(key in site for site in labelling.evidence.claims.site_keys),
        "named": len(lexicon.names.intersection(words)) / len(entries),
        "ordinary": len(lexicon.ordinary.intersection(words)) / len(entries),
        "commonest": max(entries) // 10,
        "rarest": min(entries) // 10,
        "last-common": entries[-1],
    }


def _is_chinese_word(name: Name, inherited: int, claimed_keys: Container[str], text: str) -> bool:
    """Chinese has no capitals to tell names by, so one needs a family name, a label or a tag."""
    if not HAN_RUN().fullmatch(name.text):
        return name.text.lower().endswith((".com", ".cn", ".net"))
    if name.text[0] in table("names")["magnitudes"] and text[name.start - 1 : name.start].isdigit():  # part of a number
        return True
    is_labelled = (name.first_after_label and name.label & _BY_CUES) or inherited & _BY_CUES
    if is_labelled or is_chinese_name(name.text):
        return False
    if name.label & CUES["source"] or name.text.endswith(table("names")["outlets"]):
        return True
    return not (name.label & _BY_CUES or is_group(name.text) or name_key(name.text) in claimed_keys)


def _is_employer(name: str) -> bool:
    """A university, but not the study group of one, nor a Ms Center."""
    parts = list(name_parts(name))
    is_team = is_group(" ".join(parts[-1:])) and not CUES.within(parts[-1:]) & CUES["affiliation"]
    return is_group(name) and not is_team and bool(CUES.within(parts) & CUES["affiliation"])


def _without_chinese_asides(candidates: list[Candidate[str]]) -> list[Candidate[str]]:
    """What follows a Chinese name in its line, and is none, is a place, a post or the name in Latin letters."""
    named = {one.positions[0] for one in candidates if one.features["chinese"]}
    return [
        one
        for one in candidates
        if one.positions[0] not in named
        or any(one.features[name] for name in ("chinese", "group", "first-after-label"))
        or one.features["claimed"] > 0
        or len(one.value) < 4
    ]


def _byline_positions(labelling: Labelling) -> list[int]:
    weights = (labelling.marginals[:, BYLINE] + 0.1 * labelling.marginals[:, DATE]).tolist()
    clues, title = labelling.clues, labelling.title_position
    sure = [position for position, weight in enumerate(weights) if weight > _SURE]
    # A list of authors goes on further than the CRF may think.
    paths = {clues[position].place.path for position in sure if labelling.wording[position].personal > 0.3}
    is_chinese = labelling.evidence.language == "zh"
    ends = _ends_of_body(labelling) if is_chinese else ()
    doubtful = []
    for position, (clue, wording) in enumerate(zip(clues, labelling.wording, strict=True)):
        weight = weights[position]
        if weight > _SURE or (not labelling.evidence.allowed[position] >> BYLINE & 1 and not is_chinese):
            continue
        hints = clue.own | clue.place.near
        is_near = -2 <= position - title <= 5 and position != title
        if (clue.place.path in paths and (hints & _AUTHOR_HINT or wording.personal > 0.3) and clue.capitals > 0.5) or (
            is_chinese and (position in ends or "记者" in clue.block.text[:_ENDS] or clue.cues & _AUTHOR_CUES)
        ):
            sure.append(position)
        elif not hints & _OTHER_PEOPLE or weight > 0.005:
            signs = bool(clue.opening & _BY_CUES) + clue.names_author + bool(clue.own & _AUTHOR_HINT) + 0.3 * is_near
            weight += 0.01 * (signs + wording.personal * (0.4 + is_near))
            if weight > 0.006:
                doubtful.append((weight, position))
    return sorted(sure + [position for _, position in nlargest(_MOST_DOUBTFUL_BLOCKS, doubtful)])


def _ends_of_body(labelling: Labelling) -> list[int]:
    body = (labelling.marginals[:, BODY] > 0.3).nonzero()[0].tolist()
    return body[:2] + body[-2:]


def _names_in(text: str, labelling: Labelling, position: int) -> list[Name]:
    evidence = labelling.evidence
    is_doubtful = labelling.marginals[position, BYLINE] < 0.02 and labelling.wording[position].personal < 0.3
    if evidence.language == "zh" and ("。" in text or (text.count("，") > 1 and is_doubtful)):
        lines = [line for line in _CREDIT_LINE.finditer(text) if _is_credit(line, text)]
        kept = [EDGE] * len(text)
        for line in lines:
            kept[line.start() : line.end()] = line[0]
        text = "".join(kept)
    elif is_doubtful and len(text) > SHORT // 2:
        text = text[: SHORT // 2]
    names = split_names(text, evidence.dates, evidence.language)
    return names[:_MOST_DOUBTFUL_NAMES] if is_doubtful and evidence.language != "zh" else names


def _is_credit(line: re.Match[str], text: str) -> bool:
    if _ENDS < line.start() < len(text) - _ENDS:
        return False
    return line.end() == len(text) or bool(CUES.within(tokens(line[0])) & _BY_CUES)


def _compare(candidates: list[Candidate[str]], marginals: list[float]) -> None:
    """Add what a name's other mentions, and the names that are marked up like it, say about it."""
    by_key: dict[str, list[Candidate[str]]] = {}
    by_setting: dict[float, list[Candidate[str]]] = {}
    for candidate in candidates:
        by_key.setdefault(name_key(candidate.value), []).append(candidate)
        by_setting.setdefault(candidate.features["setting"], []).append(candidate)
    for mentions in by_key.values():
        shared = {"mentions": len(mentions), "best-mention": max(marginals[one.positions[0]] for one in mentions)}
        for one in mentions:
            one.features |= shared
    for kin in by_setting.values():
        shared = {"kin": len(kin), "kin-marginal": max(marginals[one.positions[0]] for one in kin)}
        for name in ("named", "ordinary", "whole", "chinese", "claimed"):
            shared[f"kin-{name}"] = sum([one.features[name] for one in kin]) / len(kin)
        for one in kin:
            one.features |= shared


def _of_setting(name: Name, node: Node, text: str) -> dict[str, float]:
    """What stands around a name."""
    link = link_of(node)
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
    return "0" if char.isdigit() else "a" if char.isalpha() else char if char in ",;:^&|()/：（）、" else "?"
