from datetime import date

import pytest
from babel.dates import format_date
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_webextract.core.text.dates import DateReader

LANGUAGES = ["en", "zh", "de", "fr", "es", "pt", "it", "ru", "ja", "ko", "nl", "pl"]


def values(text, language="en", region=None):
    return [found.value for found in DateReader(language, region).find(text)]


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("Published 3rd of May 2019", "en", ["2019-05-03"]),
        ("Sept. 3, 2019 at 10:15", "en", ["2019-09-03"]),
        ("2019 May 3;12(4):33-40", "en", ["2019-05-03"]),
        ("2019 May;12(4):33-40", "en", ["2019-05"]),
        ("03-May-2019", "en", ["2019-05-03"]),
        ("May 2019", "en", ["2019-05"]),
        ("Volume 12 May 2019", "en", ["2019-05"]),
        ("vol. 27 (1994), pp. 2011–2034", "en", ["1994"]),
        ("2024-01-01T00:40:00+13:00", "en", ["2024-01-01"]),
        ("2019/05", "en", ["2019-05"]),
        ("1er août 2020", "fr", ["2020-08-01"]),
        ("3. März 2021", "de", ["2021-03-03"]),
        ("03.04.21", "de", ["2021-04-03"]),
        ("5 de março de 2021", "pt", ["2021-03-05"]),
        ("5 марта 2021 г.", "ru", ["2021-03-05"]),
        ("2021年3月", "zh", ["2021-03"]),
        ("2021-03-0510:15", "zh", ["2021-03-05"]),
        ("令和3年3月5日", "ja", ["2021-03-05"]),
        ("2021. 3. 5. 10:15", "ko", ["2021-03-05"]),
        ("March 5, 2021", "de", ["2021-03-05"]),
        ("Received 1 May 2019; accepted 2 June 2019", "en", ["2019-05-01", "2019-06-02"]),
        ("doi:10.1234/abc.2019.05.003 and version 1.2.10.4", "en", []),
    ],
)
def test_dates_as_written(text, language, expected):
    assert values(text, language) == expected


@pytest.mark.parametrize(
    ("language", "region", "expected"),
    [("en", "US", "2024-04-03"), ("en", "GB", "2024-03-04"), ("fr", None, "2024-03-04"), ("pt", "BR", "2024-03-04")],
)
def test_the_order_of_day_and_month_follows_the_language(language, region, expected):
    assert values("04/03/2024", language, region) == [expected]


def test_an_impossible_month_settles_the_order():
    assert values("25/03/2024", "en", "US") == ["2024-03-25"]


@pytest.mark.parametrize("value", ["0000/00/00", "1970-01-01T00:00:00Z", "soon", "9999-12-31"])
def test_placeholders_are_no_dates(value):
    assert DateReader("en", None).read(value) is None


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.dates(date(1900, 1, 1), date(2026, 12, 31)),
    st.sampled_from(LANGUAGES),
    st.sampled_from(["medium", "long", "full"]),
)
def test_every_usual_format_is_read_back(day, language, style):
    assert values(format_date(day, style, language), language) == [day.isoformat()]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    st.lists(st.sampled_from(["2019", "1", "00", "31", "13", "٣", "²", "May", "年", "月", "令和", "元", *"./-, :T"])),
    st.sampled_from([*LANGUAGES, "xx"]),
)
def test_whatever_is_found_is_a_real_date(pieces, language):
    for value in values("".join(pieces), language):
        assert date.fromisoformat((value + "-01-01")[:10]).isoformat().startswith(value)
