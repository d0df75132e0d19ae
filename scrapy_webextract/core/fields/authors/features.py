"""What a name looks like, by itself and where it stands."""

import re
from typing import Final

from scrapy_webextract.core.features.columns import Features, named_bits
from scrapy_webextract.core.features.hints import HINTS, inline_hints
from scrapy_webextract.core.features.lexicon import FAMILY, GIVEN, LOWER_CASE, NAME, ORDINARY, PLACE, SPREAD
from scrapy_webextract.core.fields.authors.claims import is_periodical
from scrapy_webextract.core.fields.authors.markup import link_of
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.page import Node
from scrapy_webextract.core.page.model import BOLD, BUTTON, HIDDEN, ITALIC, LINK
from scrapy_webextract.core.text.bylines import EDGE, LABELS, Name
from scrapy_webextract.core.text.names import PARTICLES, is_chinese_name, is_group, is_institution, name_parts
from scrapy_webextract.core.text.words import CUES, table

_PROFILE_LINK: Final = re.compile(
    r"aut[he]?[ou]|profil|people|person|staff|user|contrib|creator|writer|journalist|orcid|mailto", re.I
)
_NOT_BY: Final = ~CUES["by"]
LABEL_CUES: Final = {name: bit for name, bit in CUES.bits.items() if bit & LABELS}
_STYLES: Final = {"link": LINK, "bold": BOLD, "italic": ITALIC, "hidden": HIDDEN, "button": BUTTON}
_OUTLETS: Final = table("names")["outlets"] + table("names")["offices"]


def of_halves(reading: Reading, text: str, whole: Name) -> Features:
    """Whether the words on either side of the comma are known as given names or as family names."""
    known, edges = reading.labelling.model.lexicon.entries, text[max(whole.start - 1, 0) : whole.end + 3]
    features: Features = {"set apart": edges.count(EDGE), "before a semicolon": ";" in edges}
    for side, half in zip(("left", "right"), re.split("[,،]", text[whole.start : whole.end]), strict=False):
        entries = [known.get(word, 0) for word in name_parts(half)] or [0]
        features[f"{side} opens as given"] = _givenness(entries[0])
        features[f"{side} ends as given"] = _givenness(entries[-1])
        features[f"{side} words"], features[f"{side} upper"] = len(entries), half.isupper()
    return features


def _givenness(entry: int) -> float:
    return bool(entry & GIVEN) - bool(entry & FAMILY)


def name_features(reading: Reading, name: str) -> Features:
    """What a name looks like by itself."""
    parts, known = name_parts(name), reading.labelling.model.lexicon.entries
    long = [word for word in parts if len(word) > 1 and word not in PARTICLES]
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
        "outlet": name.endswith(_OUTLETS),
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


def of_setting(name: Name, node: Node, text: str) -> Features:
    """What stands around a name."""
    link, lead = link_of(node), text[max(name.start - 200, 0) : name.start]
    after = text[name.end : name.end + 6].replace(EDGE, "").lstrip()[:1]
    before = text[max(name.start - 6, 0) : name.start].replace(EDGE, "").rstrip()[-1:]
    features: Features = {
        f"after: {_mark(after)}": 1,
        f"before: {_mark(before)}": 1,
        "whole": name.whole,
        "first after label": name.first_after_label,
        "start": name.start,
        "bracketed": sum(map(lead.count, "([（")) > sum(map(lead.count, ")]）")),
        "under an unknown label": not name.label and (":" in lead or "：" in lead),
        "depth in block": node.depth - node.holder.depth,
        "home link": link is not None and link.get("href") == "/",
        "profile link": bool(link and _PROFILE_LINK.search(link.get("href")[:200])),
    }
    features.update(named_bits("label", name.label, LABEL_CUES))
    features.update(named_bits("trailer", name.trailer, LABEL_CUES))
    features.update(named_bits("named", inline_hints(node), HINTS))
    features.update(named_bits("styled", node.within, _STYLES))
    return features


def _mark(char: str) -> str:
    return "0" if char.isdigit() else "a" if char.isalpha() else char if char in ",;:^&|()/：（）、" else "?"
