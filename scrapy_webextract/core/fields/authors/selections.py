"""The ways to choose a list from the names on a page."""

from heapq import nlargest
from itertools import groupby, pairwise
from statistics import median
from typing import Final

from scrapy_webextract.core.fields.reading import Candidate

Names = list[Candidate[str]]

HARDLY: Final = 0.03
POSSIBLE: Final = 0.2
LIKELY: Final = 0.6
SURE: Final = 0.9
_AT_ALL: Final = 0.01
_MOST_GAPS: Final = 3
_REACH: Final = 4  # blocks from one author to the next


def selections(names: Names) -> list[tuple[str, Names]]:
    by_setting: dict[float, Names] = {}
    for name in names:
        by_setting.setdefault(name.features["setting"], []).append(name)
    best = max(names, key=lambda name: name.probability)
    of_kin = []
    for rank, kin in enumerate(sorted(by_setting.values(), key=lambda kin: -sum([n.probability for n in kin]))[:2]):
        top = max([name.probability for name in kin])
        if top > 0.3 * best.probability:
            of_kin.append((f"kin {rank}", above(kin, HARDLY * top)))
            of_kin.append((f"likely kin {rank}", above(kin, 0.35 * top)))
    # Names that are marked up alike vouch for one another.
    vouched = {setting for setting, kin in by_setting.items() if median([n.probability for n in kin]) > LIKELY}
    possible, sure_blocks = above(names, HARDLY), {name.positions[0] for name in above(names, LIKELY)}
    return [
        *of_kin,
        ("vouched", [name for name in possible if name.probability > 0.5 or name.features["setting"] in vouched]),
        ("firsts", [n for n in above(by_setting[best.features["setting"]], HARDLY) if not n.features["number"]]),
        ("likely", above(names, 0.5)),
        ("possible", above(names, POSSIBLE)),
        ("block", [name for name in above(names, 0.15 * best.probability) if name.positions == best.positions]),
        ("blocks", [name for name in possible if name.positions[0] in sure_blocks]),
        ("best", [best]),
        ("whole lines", [n for n in by_setting[best.features["setting"]] if n.features["covered"] > SURE]),
        ("labelled", [name for name in above(names, _AT_ALL) if is_labelled(name)]),
        ("row", _row_around(best, by_setting[best.features["setting"]])),
        ("run", _run_around(best, names)),
        *[(f"above gap {rank}", above(names, least)) for rank, least in enumerate(_widest_gaps(names))],
    ]


def _widest_gaps(names: Names) -> list[float]:
    """The probabilities below the steepest falls from one name to the next."""
    falling = [*sorted([name.probability for name in names], reverse=True), 0.0]
    steepest = nlargest(_MOST_GAPS, pairwise(falling), key=lambda pair: (pair[0] + POSSIBLE) / (pair[1] + POSSIBLE))
    return [lower for higher, lower in steepest if higher > HARDLY]


def _run_around(best: Candidate[str], names: Names) -> Names:
    """The likely names that follow one another with no unlikely one between them."""
    runs = [list(run) for _, run in groupby(names, lambda name: name.probability >= 0.5 * best.probability)]
    return next(run for run in runs if best in run)


def above(names: Names, least: float) -> Names:
    return [name for name in names if name.probability > least]


def _row_around(best: Candidate[str], kin: Names) -> Names:
    """The names that are marked up like it and follow one another closely."""
    rows: list[Names] = []
    for name in [name for name in kin if name.probability > _AT_ALL or name is best]:
        if rows and stand_together(rows[-1][-1], name):
            rows[-1].append(name)
        else:
            rows.append([name])
    return next(row for row in rows if best in row)


def stand_together(one: Candidate[str], other: Candidate[str]) -> bool:
    return one.features["setting"] == other.features["setting"] and abs(one.positions[0] - other.positions[0]) <= _REACH


def is_labelled(name: Candidate[str]) -> bool:
    """As an author, in so many words."""
    return "inherited: author" in name.features or "label: author" in name.features
