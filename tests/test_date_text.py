from datetime import date

import pytest
from babel.dates import format_date
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_webextract.core.text.dates import MAY_HOLD_DATE, DateReader

LANGUAGES = ["en", "zh", "de", "fr", "es", "pt", "it", "ru", "ja", "ko", "nl", "pl"]
LANGUAGES += [
    "ca",
    "cs",
    "sk",
    "hr",
    "sl",
    "hu",
    "ro",
    "tr",
    "id",
    "sv",
    "da",
    "no",
    "fi",
    "lt",
    "el",
    "uk",
    "ar",
    "vi",
]
LANGUAGES += ["th", "bg", "et"]


def values(text, language="en", region=None):
    return [found.value for found in DateReader(language, region).find(text)]


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("Published 3rd of May 2019", "en", ["2019-05-03"]),
        ("Sun Aug 01 00:00:00 EDT 2021", "en", ["2021-08-01"]),
        ("Sept. 3, 2019 at 10:15", "en", ["2019-09-03"]),
        ("2019 May 3;12(4):33-40", "en", ["2019-05-03"]),
        ("2019 May;12(4):33-40", "en", ["2019-05"]),
        ("6-2025", "en", ["2025-06"]),
        ("Published: 03-May-21, lot 12-Box-44", "en", ["2021-05-03"]),
        ("Port Ellen: Quay Press, 1997.Description: 12 p.", "en", ["1997"]),
        ("report-1997.pdf and 1997.b3", "en", []),
        ("발행연도 2022.12 수록면 731", "ko", ["2022-12"]),
        ("(2015.3)", "ja", ["2015-03"]),
        ("2019年03期", "zh", ["2019"]),
        ("Volume 12 (2019-2020)", "en", ["2019"]),
        ("WS 2019/20", "de", ["2019"]),
        ("Proceedings of ICDE-2019", "en", ["2019"]),
        ("03-May-2019", "en", ["2019-05-03"]),
        ("Report 1702, May 2019", "en", ["1702", "2019-05"]),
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
        ("2021-03-052021-04", "en", ["2021-03-05"]),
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
    ("text", "language", "expected"),
    [
        ("10-14 July 2023", "en", "2023-07-10"),
        ("held 10th to 14th July, 2023", "en", "2023-07-10"),
        ("Lisbon, July 10–14, 2023", "en", "2023-07-10"),
        ("July 30 - August 2, 2023", "en", "2023-07-30"),
        ("30 Dec – 2 Jan 2024", "en", "2023-12-30"),
        ("10.-14. Juli 2023", "de", "2023-07-10"),
        ("10.–14.07.2023", "de", "2023-07-10"),
        ("del 10 al 14 de julio de 2023", "es", "2023-07-10"),
        ("2023年7月10-14日", "zh", "2023-07-10"),
        ("Issue 3 - 7 May 2025", "en", "2025-05-07"),
        ("09:10 - 14 July 2023", "en", "2023-07-14"),
        ("Story 23 – 7 May 2025", "en", "2025-05-07"),
        ("Jan-Mar 2020", "en", "2020-01"),
        ("n. 2, jul./dez. 2019", "pt", "2019-07"),
        ("Issue 4 October - December 2019", "en", "2019-10"),
        ("Tides - March 2020", "en", "2020-03"),
        ("Spring 2021", "en", "2021"),
        ("Winter 2020-2021", "en", "2020"),
    ],
)
def test_a_range_gives_its_start(text, language, expected):
    assert values(text, language) == [expected]


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("تاریخ: ۱ فروردین ۱۴۰۳", "fa", "2024-03-20"),
        ("30 اسفند ماه 1399", "fa", "2021-03-20"),
        ("تاریخ ۱۴۰۴/۰۱/۰۱", "fa", "2025-03-21"),
        ("شماره 3، آبان 1401", "fa", "2022-11"),
        ("دوره 9، زمستان 1401", "fa", "2023"),
        ("سال 1398", "fa", "2019"),
        ("١ رمضان ١٤٤٥هـ", "ar", "2024-03-11"),
        ("10 ذو الحجة 1444", "ar", "2023-06-28"),
        ("نشر 1445/09/01", "ar", "2024-03-11"),
        ("٣ كانون الثاني ٢٠٢٢", "ar", "2022-01-03"),
        ("9 ก.พ. 2565", "th", "2022-02-09"),
        ("๙ มีนาคม พ.ศ. ๒๕๖๕", "en", "2022-03-09"),
        ("ฉบับที่ 2 กรกฎาคม-ธันวาคม 2564", "th", "2021-07"),
        ("วันที่ 09/03/2565", "th", "2022-03-09"),
        ("中華民國98年6月2日", "zh", "2009-06-02"),
        ("日期：110/11/03", "zh", "2021-11-03"),
        ("民國一百零五年三月", "zh", "2016-03"),
        ("二〇一九年十二月二十一日", "zh", "2019-12-21"),
        ("平成元年4月1日", "ja", "1989-04-01"),
        ("昭和六十年", "ja", "1985"),
        ("更新 H30.4.1", "ja", "2018-04-01"),
        ("２０２１年３月５日", "ja", "2021-03-05"),
        ("7 kwietnia 2020", "en", "2020-04-07"),
        ("3. listopada 2020.", "hr", "2020-10-03"),
        ("3 listopada 2020", "pl", "2020-11-03"),
    ],
)
def test_other_calendars_digits_and_languages(text, language, expected):
    assert MAY_HOLD_DATE(text)
    assert values(text, language) == [expected]


@pytest.mark.parametrize(
    ("text", "language"),
    [("pages 1402 and 2566", "en"), ("110.11.3.4", "zh"), ("三十年来，100年", "zh"), ("صفحه 1390-1399", "fa")],
)
def test_numbers_that_are_no_years(text, language):
    assert values(text, language) == []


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


@settings(derandomize=True, max_examples=900, deadline=None)
@given(
    st.dates(date(1900, 1, 1), date(2026, 12, 31)),
    st.sampled_from(LANGUAGES),
    st.sampled_from(["medium", "long", "full"]),
)
def test_every_usual_format_is_read_back(day, language, style):
    assert values(format_date(day, style, language), language) == [day.isoformat()]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [
                "2019",
                "1",
                "00",
                "31",
                "13",
                "٣",
                "²",
                "May",
                "年",
                "月",
                "令和",
                "元",
                *"./-, :T十",
                "1402",
                "مهر",
                "2566",
                "محرم",
            ]
        )
    ),
    st.sampled_from([*LANGUAGES, "xx"]),
)
def test_whatever_is_found_is_a_real_date(pieces, language):
    for value in values("".join(pieces), language):
        assert date.fromisoformat((value + "-01-01")[:10]).isoformat().startswith(value)
