"""The date of first publication, and the online and issue dates where the page tells them apart."""

from collections import Counter
from datetime import date
from typing import Final

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.fields.date.mentions import Mention, mentions
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.text.words import CUES

_LEAST: Final = 0.15
_LEAST_FINER: Final = 0.1
_LIKELY: Final = 0.5
_NEARLY: Final = 0.9  # as likely as the best
_OLD: Final = "1900"
_CREDIBLE: Final = 0.3
_CREDIBLE_IF_TAGGED: Final = 0.02
_SHOWN: Final = 0.1  # a marginal
_LONGEST_WAIT: Final = 2  # years
_PUBLISHED: Final = CUES["published"]
_ONLINE: Final = CUES["online"]
_ISSUE: Final = CUES["issue"]
_WHEN: Final = _ONLINE | _ISSUE  # with both, it is the day on which the issue went online
_OF_THE_ISSUE: Final = ("citation", "issue", "year", "bibtex", "coins", "cited")


def read_date(reading: Reading, article: Article) -> None:
    ranked = dates(reading)
    best = reading.take("date", ranked, _LEAST)
    if best is None:
        return
    value = _in_own_day(best, ranked)
    article.date = _finest(
        _unpadded(value, ranked) if reading.is_paper and "date" not in reading.taught else value, ranked
    )
    credible = [one.value for one in ranked if _is_credible(one)]
    online = next((one.value for one in credible if one.kind == "online" or one.cues & _WHEN == _ONLINE), None)
    in_issue = [one.value for one in credible if _dates_the_issue(one, bool(online)) and one.value != online]
    article.online_date, article.issue_date = online, in_issue[0] if in_issue else None
    nearly_best = max(_LIKELY, _NEARLY * ranked[0].probability)
    for name, other, least in (("online_date", online, _LIKELY), ("issue_date", article.issue_date, nearly_best)):
        if other:
            likeliest = next(one for one in ranked if one.value.value == other)
            reading.sources[name] = likeliest.source
            is_swapped = sorted(other.split("-")) == sorted(article.date.split("-"))
            is_earlier = other < article.date and not (is_swapped or article.date.startswith(other))
            is_digitised = bool(online) and article.date == online and int(other[:4]) + 1 < int(article.date[:4])
            if is_earlier and likeliest.probability > (_CREDIBLE if is_digitised else least):
                article.date = other
    if reading.is_paper and "date" not in reading.taught and (best.cues & _ISSUE or best.kind in ("venue", "cited")):
        article.date = _first_published(article.date, ranked)
    article.date = _tagged_month(article.date, ranked)


def dates(reading: Reading) -> list[Candidate[Mention]]:
    return reading.ranked("date", date_candidates)


def date_candidates(reading: Reading) -> list[Candidate[Mention]]:
    """Every date that the page or its metadata mentions and does not disown, with what the others say about it."""
    mentioned = mentions(reading)
    disowned = Counter([one.value.value for one in mentioned if one.value.is_disowned()])
    candidates = [one for one in mentioned if not one.value.is_disowned()]
    latest = max([int(one.value.value[:4]) for one in mentioned], default=0)
    shown: dict[str, float] = {}
    claimed: dict[str, set[str]] = {}
    for one in candidates:
        if one.value.kind:
            claimed.setdefault(one.value.value, set()).add(one.value.kind)
        else:
            shown[one.value.value] = max(shown.get(one.value.value, 0), one.features["marginal"])
    counts = Counter([one.value.value for one in candidates if not one.value.kind])
    years = Counter([one.value.value[:4] for one in mentioned])
    values = {*shown, *claimed}
    likely = [value for value in values if value in claimed or shown[value] > _SHOWN]
    issue_years = [int(one.value.value[:4]) for one in candidates if _gives_issue_year(one)]
    of_page = {f"has: {kind}": 1.0 for kinds in claimed.values() for kind in kinds}
    of_value = {}
    for value in values:
        finer = [other for other in likely if other != value and other.startswith(value)]
        of_value[value] = of_page | {f"same: {kind}": 1.0 for kind in claimed.get(value, ())} | {
            "precision": len(value),
            "is old": value < _OLD,
            "first day": value.endswith("-01") + value.endswith("-01-01"),
            "shown": shown.get(value, -1),
            "shown beside best": shown.get(value, 0) - max(shown.values(), default=0),
            "times shown": counts[value],
            "claims": len(claimed.get(value, ())),
            "other claims": sum([len(other) >= len(value) and other != value for other in claimed]),
            "finer": len(finer),
            "finer shown": max([shown.get(other, 0) for other in finer], default=-1),
            "coarser claimed": sum([other in claimed for other in {value[:4], value[:7]} - {value}]),
            "month shown": shown.get(value[:7], -1),
            "year shown": shown.get(value[:4], -1),
            "earlier": sum([other < value and not value.startswith(other) for other in likely]),
            "later": sum([other > value and not other.startswith(value) for other in likely]),
            "same year": sum([other[:4] == value[:4] for other in likely]) / (len(likely) or 1),
            "disowned": disowned[value],
            "any disowned": len(disowned),
            "before disowned": sum([other > value for other in disowned]),
            "values": len(values),
            "years before latest": latest - int(value[:4]),
            "year's mentions": years[value[:4]] / len(mentioned),
            "years after issue": int(value[:4]) - min(issue_years) if issue_years else -99,
        }  # fmt: skip
    for one in candidates:
        one.features |= of_value[one.value.value]
    _compare_places([one for one in candidates if one.positions], reading)
    return candidates


def _compare_places(shown: list[Candidate[Mention]], reading: Reading) -> None:
    """Dated lines that are marked up alike are mostly those of other articles."""
    title, seen = reading.labelling.title_position, reading.seen
    positions = sorted({one.positions[0] for one in shown})
    by_path: dict[int, set[int]] = {}
    for position in positions:
        by_path.setdefault(seen[position].place.path, set()).add(position)
    for one in shown:
        position = one.positions[0]
        between = [other for other in positions if min(title, position) < other < max(title, position)]
        kin = by_path[seen[position].place.path]
        one.features["dated kin"], one.features["dated lines between"] = len(kin), len(between)
        one.features["dated kin between"] = len(kin.intersection(between))


def _unpadded(value: str, ranked: list[Candidate[Mention]]) -> str:
    """Systems fill in the first day and month. What the page shows says whether they did."""
    shown = {one.value.value for one in ranked if one.positions and "attribute" not in one.features}
    month, year = value[:7], value[:4]
    if value.endswith("-01-01") and any(one.value.value == year and one.probability > _LIKELY for one in ranked):
        return year
    if not value.endswith("-01") or value in shown:
        return value
    return month if month in shown else year if month.endswith("-01") else value


def _first_published(value: str, ranked: list[Candidate[Mention]]) -> str:
    """A paper that waited for its issue has an earlier day, which the page calls that of publication."""
    labelled = [one.value.value for one in ranked if one.probability > _LIKELY and one.value.cues & _PUBLISHED]
    days = [day for day in labelled if len(day) == len("2019-05-03") and int(day[:4]) + _LONGEST_WAIT >= int(value[:4])]
    return min([value, *days])


def _tagged_month(first: str, ranked: list[Candidate[Mention]]) -> str:
    """The tags may say in which of its months an issue such as "January-June" came out."""
    if len(first) != len("2019-05") or not any(
        one.value.value == first and one.features.get("is range") for one in ranked
    ):
        return first
    tagged = [one.value.value for one in ranked if one.value.kind == "citation" and one.probability > _CREDIBLE]
    return next((value for value in tagged if value[:4] == first[:4] and value > first), first)


def _finest(value: str, ranked: list[Candidate[Mention]]) -> str:
    """A page that gives the year in several places and the day in one has given the day."""
    for one in ranked:
        finer = one.value.value
        may_be_padded = finer.endswith("-01") and not one.features.get("in words")
        is_credible = one.probability > _LEAST_FINER or one.value.kind in ("citation", "issue", "bibtex", "coins")
        if is_credible and finer.startswith(value) and not may_be_padded:
            value = finer
    return value


def _in_own_day(best: Mention, ranked: list[Candidate[Mention]]) -> str:
    """A time in UTC may fall on another day than the publisher's own, which the page shows."""
    if best.utc_hour < 0:
        return best.value
    own_day = date.fromordinal(date.fromisoformat(best.value).toordinal() + (1 if best.utc_hour >= 12 else -1))
    shown = {
        one.value.value for one in ranked if one.value.utc_hour < 0 and one.features.get("marginal", 0) > _CREDIBLE
    }
    return own_day.isoformat() if own_day.isoformat() in shown and best.value not in shown else best.value


def _is_credible(candidate: Candidate[Mention]) -> bool:
    return candidate.probability > (_CREDIBLE_IF_TAGGED if candidate.value.kind in ("online", "issue") else _CREDIBLE)


def _dates_the_issue(mention: Mention, has_online_date: bool) -> bool:
    if mention.kind == "citation":  # which is the online date where a page knows no other
        return has_online_date
    return mention.kind in ("issue", "bibtex", "cited") or mention.cues & _WHEN == _ISSUE


def _gives_issue_year(candidate: Candidate[Mention]) -> bool:
    is_shown = candidate.features.get("in issue line") and candidate.features["from title"] < 8
    return candidate.value.kind in _OF_THE_ISSUE or bool(is_shown)
