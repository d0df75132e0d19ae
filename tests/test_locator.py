"""Volume, issue and pages in one line."""

import random

import pytest

from scrapy_webextract.core.fields.citation.locator import PARTS, page_range, read_locator


def numbers(line):
    locator = read_locator(line)
    return tuple(locator.parts.get(part) if locator else None for part in PARTS)


@pytest.mark.parametrize(
    "line",
    [
        "Tides, Vol. 3 No. 2 (2020), 12-30",
        "Tides, vol. 3, no. 2, Dec. 2020, 12–30.",
        "Tides; Vol 3, No 2 (2020): Mud and sand; 12-30",
        "Tides 3, no. 2 (Spring 2020): 12–30.",
        "Tides 3.2 (2020): 12-30",
        "Tides. - 3:2(2020), pp. 12-30.",
        "Tides, 3(2), 12–30. https://doi.org/10.5555/2020.1-9",
        "Tides Vol.3(2):12-30",
        "Tides, 2020, 3, 2, 12-30",
        "Volume-3, Issue-2, Page 12-30",
        "Gezeiten, 3. Jahrgang, Heft 2/2020, S. 12-30",
        "3. évfolyam 2. szám (2020) 12-30",
        "Приливы. – 2020. – Т. 3. – № 2. – С. 12-30.",
        "Tides, v3 n2 p12-30 Aug 2020",
        "Tides, Vol 3, Part 2, April-June 2020, pp 12-30",
        "2020年 第3卷 第2期 页码：12-30",
        "潮汐研究 巻 3, 号 2, p. 12-30",
        "潮汐研究 3 巻 2 号 p. 12-30",
        "دوره ۳، شماره ۲، صفحه ۱۲-۳۰",
    ],
)
def test_styles_of_citation(line):
    assert numbers(line) == ("3", "2", "12-30")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Artigo • Marés 49 • 2022", ("49", None, None)),
        ("Tides, 49, e1204.", ("49", None, "e1204")),
        ("Tide Res. 12, 045301 – Published 4 May 2021", ("12", None, "045301")),
        ("Marés, (7), 12-30.", (None, "7", "12-30")),
        ("Notes 138 Tide L. Rev. 2071", ("138", None, "2071")),
        ("100 Tideland Law Journal 1673", ("100", None, "1673")),
        ("Proc. Tides 2019, 123-127, doi: 10.5555/t.2019-12", (None, None, "123-127")),
        ("Volume 134 (2024-2025)", ("134", None, None)),
        ("Vol. 3, Number of pages: 12", ("3", None, None)),
        ("Tidvatten 2018:2", (None, "2", None)),
        ("Tides 2020, 10:45", ("10", None, "45")),
        ("Chapter 5, pp. 87–112", (None, None, "87-112")),
        ("Vol. 3, ISSN: 2049-3630", ("3", None, None)),
    ],
)
def test_some_of_the_numbers(line, expected):
    assert numbers(line) == expected


@pytest.mark.parametrize(
    "line",
    [
        "Comments: 12 pages 3 figures",
        "Received May 4, 2021",
        "Port Ansel, 20-24 May 2023",
        "Posted 4 May 2021",
        "Mon 23 Oct 2023 11:20 at Room IV",
        "Thursday, 10:45–11:00",
        "Pages: 58 pages",
        "УДК 94(47).04",
    ],
)
def test_counts_and_dates_are_no_numbers(line):
    assert read_locator(line) is None


def test_a_shortened_range_is_written_out():
    chance = random.Random(0)
    for _ in range(200):
        first = chance.randrange(100, 9000)
        last = first + chance.randrange(1, 90)
        shared = next(n for n, (one, other) in enumerate(zip(str(first), str(last), strict=False)) if one != other)
        short = str(last)[shared:] if len(str(first)) == len(str(last)) else str(last)
        assert page_range(f"{first}–{short}") == f"{first}-{last}"
