"""Candidates for the date: every one that the page or its metadata mentions and does not disown."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime

from scrapy_webextract.core.label.clues import SHORT
from scrapy_webextract.core.label.hints import HINTS, inline_hints, names_of, read_names
from scrapy_webextract.core.label.labelling import Candidate, Labelling, bit_features
from scrapy_webextract.core.label.prelabels import BYLINE, DATE
from scrapy_webextract.core.metadata import texts
from scrapy_webextract.core.page import Node
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.dates import MAY_HOLD_DATE, Found
from scrapy_webextract.core.text.words import CUES

# Kind -> the meta tags that state it.
_TAGS = {
    "online": ("citation_online_date", "bepress_citation_online_date", "dc.date.available"),
    "issue": ("citation_cover_date", "prism.coverdate"),
    "citation": (
        "citation_publication_date",
        "citation_date",
        "bepress_citation_date",
        "prism.publicationdate",
        "eprints.date",
    ),
    "year": ("citation_year",),
    "issued": ("dc.date.issued", "dc.issued"),
    "dc": ("dc.date",),
    "created": ("dc.date.created", "dc.created"),
    "og": ("article:published_time", "og:published_time", "og:article:published_time"),
    "microdata": ("datepublished",),
}
_KIND_OF_TAG = {name: kind for kind, names in _TAGS.items() for name in names}
_DATE_TAG = re.compile("date|publish|pubtime|time$")
_LATER_TAG = re.compile("modif|updat|revis|expir|accept|submit|receiv|access|copyright|valid")
_SCRIPT_KEYS = (
    "datePublished",
    "publicationDate",
    "displayPublicationDate",
    "publishDate",
    "publishedAt",
    "published_at",
    "publish_time",
    "pubDate",
    "create_time",
)
_DATE_ATTRIBUTES = ("datetime", "content", "title", "data-date", "data-time", "data-timestamp")
_IN_URL = re.compile(r"(?<!\d)((?:19|20)\d\d)[/-]?([01]\d)(?:[/-]?([0-3]\d))?(?!\d)")
_UTC_HOUR = re.compile(r"[T ](\d\d):[\d:.]{2,12} ?(?:Z|UTC|GMT|\+00:?00)$")
_DISOWNED = CUES["updated history"]
_KINDS = CUES["published online issue updated history submitted copyright"]
_MOST_BLOCKS = 10
_NEAR = 40  # characters


@dataclass
class Mention:
    value: str
    kind: str = ""  # of its meta tag
    cues: int = 0  # of its label on the page
    utc_hour: int | None = None


def date_candidates(labelling: Labelling) -> list[Candidate[Mention]]:
    candidates = _in_the_page_s_order([*_on_page(labelling), *_in_metadata(labelling)])
    disowned = Counter(one.value.value for one in candidates if _is_disowned(one))
    candidates = [one for one in candidates if not _is_disowned(one)]
    values = {one.value.value for one in candidates}
    shown: dict[str, float] = {}
    claimed: dict[str, set[str]] = {}
    for one in candidates:
        if one.positions:
            shown[one.value.value] = max(shown.get(one.value.value, 0), one.features["marginal"])
        else:
            claimed.setdefault(one.value.value, set()).add(one.value.kind)
    counts = Counter(one.value.value for one in candidates if one.positions)
    likely = sorted(value for value in values if value in claimed or shown[value] > 0.1)
    kinds = {f"has-{kind}": 1.0 for kinds in claimed.values() for kind in kinds}
    issue_year = min((int(one.value.value[:4]) for one in candidates if _dates_the_issue(one)), default=0)
    best_shown = max(shown.values(), default=0)
    for one in candidates:
        value = one.value.value
        finer = [other for other in likely if other != value and other.startswith(value)]
        coarser = [other for other in (value[:4], value[:7]) if other != value and other in values]
        one.features |= kinds | {f"same-{kind}": 1 for kind in claimed.get(value, ())} | {
            "precision": len(value),
            "first-day": value.endswith("-01") + value.endswith("-01-01"),
            "shown": shown.get(value, -1),
            "shown-lead": shown.get(value, 0) - best_shown,
            "times-shown": counts[value],
            "claims": len(claimed.get(value, ())),
            "other-claims": sum(len(other) >= len(value) and other != value for other in claimed),
            "finer": len(finer),
            "finer-shown": max((shown.get(other, 0) for other in finer), default=-1),
            "coarser-claimed": sum(other in claimed for other in coarser),
            "month-shown": shown.get(value[:7], -1),
            "earlier": sum(other < value and not value.startswith(other) for other in likely),
            "later": sum(other > value and not other.startswith(value) for other in likely),
            "same-year": sum(other[:4] == value[:4] for other in likely) / (len(likely) or 1),
            "disowned": disowned[value],
            "any-disowned": len(disowned),
            "before-disowned": sum(other > value for other in disowned),
            "values": len(values),
            "years-after-issue": int(value[:4]) - issue_year if issue_year else -99,
            "scholarly": labelling.evidence.is_scholarly,
        }  # fmt: skip
    return candidates


def settle_dates(ranked: list[Candidate[Mention]]) -> tuple[str, str | None, str | None]:
    """The first publication, the online date and the issue date, given that the first candidate is accepted."""
    best = ranked[0].value
    value = best.value
    if best.utc_hour is not None:  # the page shows the publisher's own day
        step = 1 if best.utc_hour >= 12 else -1
        own_day = date.fromordinal(date.fromisoformat(value).toordinal() + step).isoformat()
        shown = {
            one.value.value
            for one in ranked
            if one.positions and one.value.utc_hour is None and one.features["marginal"] > 0.3
        }
        value = own_day if own_day in shown and value not in shown else value
    credible = [
        one.value
        for one in ranked
        if one.probability > 0.3 or (one.value.kind in ("online", "issue") and one.probability > 0.02)
    ]
    online = next((one.value for one in credible if one.kind == "online" or one.cues & CUES["online"]), None)
    in_issue = [
        one
        for one in credible
        if one.kind in ("issue", "citation") or (one.cues & CUES["issue"] and not one.cues & CUES["online"])
    ]
    issue = next((one.value for one in in_issue if one.value != online and (online or one.kind != "citation")), None)
    likely = {one.value.value for one in ranked if one.probability > 0.5}
    for other in (online, issue):
        if other in likely and other < value and not value.startswith(other):
            value = other
    return value, online, issue


def _dates_the_issue(candidate: Candidate[Mention]) -> bool:
    is_shown = candidate.features.get("in-issue-line") and candidate.features["from-title"] < 8
    return candidate.value.kind in ("citation", "issue", "year") or bool(is_shown)


def _is_disowned(candidate: Candidate[Mention]) -> bool:
    """Whether its label says that it is not the date of publication."""
    mention = candidate.value
    return mention.kind == "later" or bool(mention.cues & _DISOWNED) or (mention.cues & _KINDS == CUES["copyright"])


def _on_page(labelling: Labelling) -> Iterator[Candidate[Mention]]:
    clues, reader = labelling.clues, labelling.evidence.dates
    marginals = labelling.marginals[:, DATE] + 0.5 * labelling.marginals[:, BYLINE]
    labelled = CUES["published online issue"]
    dated = [p for p in range(len(clues)) if labelling.evidence.allowed[p] >> DATE & 1 or marginals[p] > 0.05]
    weight = marginals.tolist()
    dated.sort(
        key=lambda p: (
            -weight[p]
            - 0.02 * bool(clues[p].cues & labelled and clues[p].has_date)
            - 0.02 * (-3 < p - labelling.title_position < 8)
        )
    )
    for position in sorted(dated[: _MOST_BLOCKS * (1 + labelling.evidence.is_scholarly)]):
        clue = clues[position]
        text = clue.block.text[: 2 * SHORT]
        shared = {
            "marginal": weight[position],
            "from-title": abs(position - labelling.title_position),
            "in-issue-line": bool(clue.cues & CUES["issue"]),
        }
        mentions = list(reader.find(text))[:8]
        before = clues[position - 1] if position else None
        inherited = (
            _label_cues(before.block.text) if before and not before.has_date and len(before.block.text) < _NEAR else 0
        )
        cues = inherited
        for number, found in enumerate(mentions):
            start = mentions[number - 1].end if number else 0
            lead = text[max(start, found.start - _NEAR) : found.start]
            tail = text[found.end : mentions[number + 1].start if mentions[number + 1 :] else None][:_NEAR]
            cues = _label_cues(lead) or (inherited if not number and len(lead) < 4 else 0)
            # Chinese and Japanese may put the label after the date.
            if (
                not cues
                and len(tail) < 12
                and not tail.isascii()
                and not mentions[number + 1 :]
                and ":" not in tail[-2:]
            ):
                cues = CUES.within(tokens(tail)) & _KINDS
            node = next(
                (
                    node
                    for run, node in clue.block.runs[:40]
                    if text[found.start : found.end][-4:] in run and text[found.start] in run
                ),
                None,
            )
            following = CUES.within(tokens(tail)) & _KINDS
            features = shared | bit_features("lead", cues) | bit_features("tail", following) | {
                "number": number,
                "mentions": len(mentions),
                "start": found.start,
                "rest": len(text) - found.end,
                "has-time": bool(re.match(r"\D{0,8}\d\d?[:h]\d\d", tail)),
                "in-brackets": lead.endswith("("),
                "in-words": any(map(str.isalpha, text[found.start : found.end])),
            } | (_of_node(node) if node else {})  # fmt: skip
            for value, swapped in _readings(found):
                yield Candidate(Mention(value, cues=cues), "page", features | swapped, [position])
        written = {found.value for found in mentions}
        for node, stamp in _stamps(clue.block.runs):
            if (stated := reader.read(stamp)) and len(stated.value) > 4 and stated.value not in written:
                if mentions and stated.value.endswith("-01-01"):  # a padded year
                    continue
                cues = cues if mentions else _label_cues(text[:_NEAR]) or inherited
                features = (
                    shared | _of_node(node) | bit_features("lead", cues) | {"attribute": 1, "mentions": len(mentions)}
                )
                yield Candidate(Mention(stated.value, "", cues, _utc_hour(stamp, stated)), "page", features, [position])


def _label_cues(lead: str) -> int:
    """The cues of the label that ends a text: in "Updated daily. Published", only the last."""
    words = tokens(lead)
    cues = CUES.within(words) | (CUES["copyright"] if "©" in lead[-24:] else 0)
    if cues & _DISOWNED and cues & CUES["published online"]:
        last = max(n for n in range(len(words)) if CUES.opening(words[n:])[0] & _DISOWNED)
        # "Date accepted" and "Accepted for publication" are single labels.
        if re.search(r"[.|·•;/\d]", lead[lead.lower().rfind(words[last]) :]):
            return CUES.within(words[last + 1 :])
    return cues


def _of_node(node: Node) -> dict[str, float]:
    hints = inline_hints(node) | read_names(names_of(node))[0]
    return {
        "time": node.tag == "time",
        "date-hint": bool(hints & HINTS["date"]),
        "updated-hint": bool(hints & HINTS["updated"]),
        "published-hint": "publish" in names_of(node).lower(),
    }


def _stamps(runs: list[tuple[str, Node]]) -> Iterator[tuple[Node, str]]:
    """Attributes that may hold a date, as tooltips and time elements do."""
    for node in dict.fromkeys(
        outer for _, inner in runs[:20] for outer in (inner, inner.parent) if outer and outer.attrs
    ):
        for name in _DATE_ATTRIBUTES:
            if value := node.attrs.get(name):
                yield node, _from_epoch(value)


def _in_metadata(labelling: Labelling) -> Iterator[Candidate[Mention]]:
    evidence = labelling.evidence
    metadata = evidence.metadata
    stated = []
    for name, values in metadata.tags.items():
        if name in _KIND_OF_TAG or _DATE_TAG.search(name):
            kind = _KIND_OF_TAG.get(name) or ("later" if _LATER_TAG.search(name) else "other")
            stated += [(kind, value, len(values)) for value in values[:3]]
    for kind, key in (("json_ld", "datePublished"), ("created", "dateCreated"), ("later", "dateModified")):
        values = texts(metadata.work.get(key)) or [
            value for thing in metadata.things[:5] for value in texts(thing.get(key))
        ]
        stated += [(kind, value, len(values)) for value in values[:3]]
    if not any(kind != "later" and MAY_HOLD_DATE(value) for kind, value, _ in stated):
        for key in _SCRIPT_KEYS:
            values = texts(metadata.inline.values(key))
            stated += [("script", value, len(values)) for value in values[:1]]
    if in_url := _IN_URL.search((evidence.page.url or "").partition("//")[2].partition("/")[2][:500]):
        stated.append(("url", "-".join(filter(None, in_url.groups())), 1))
    for kind, written, rivals in stated[:40]:
        written = _from_epoch(written.strip())
        if found := evidence.dates.read(written):
            for value, swapped in _readings(found):
                features = {
                    kind: 1,
                    "rivals": rivals,
                    "has-time": ":" in written,
                    "utc": _utc_hour(written, found) is not None,
                }
                source = f"metadata ({kind})"
                yield Candidate(Mention(value, kind, 0, _utc_hour(written, found)), source, features | swapped)
                if value.endswith("-01") and len(value) > 7 and evidence.is_scholarly:  # may be a padded month
                    yield Candidate(Mention(value[:7], kind), source, features | {"unpadded": 1})
                    if value.endswith("-01-01"):
                        yield Candidate(Mention(value[:4], kind), source, features | {"unpadded": 2})


def _readings(found: Found) -> Iterator[tuple[str, dict[str, float]]]:
    yield found.value, {"ambiguous": bool(found.swapped), "contrary": found.is_contrary}
    if found.swapped:
        yield found.swapped, {"swapped": 1}


def _in_the_page_s_order(candidates: list[Candidate[Mention]]) -> list[Candidate[Mention]]:
    """Day and month stand as the language has them, unless another date on the page says otherwise."""
    certain = (one for one in candidates if not (one.features.get("ambiguous") or one.features.get("swapped")))
    plain = {one.value.value[:7] for one in certain}
    unlikely = "ambiguous" if any(one.features.get("contrary") for one in candidates) else "swapped"
    return [one for one in candidates if not one.features.get(unlikely) or one.value.value[:7] in plain]


def _from_epoch(value: str) -> str:
    if len(value) in (10, 13) and value.isascii() and value.isdigit() and value[0] == "1":
        return datetime.fromtimestamp(int(value[:10]), UTC).isoformat()
    return value


def _utc_hour(written: str, found: Found) -> int | None:
    hour = _UTC_HOUR.search(written[:80])
    return int(hour[1]) if hour and len(found.value) == 10 else None
