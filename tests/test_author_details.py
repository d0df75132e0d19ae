"""Each author's given and family name, affiliations and ORCID."""

import pytest
from support.citations import cited, details, tags
from support.pages import AUTHORS

from scrapy_webextract.core.text.names import split_name


@pytest.mark.parametrize(
    ("name", "given", "family"),
    [
        ("Maren K. Oyelaran", "Maren K.", "Oyelaran"),
        ("Jean-Luc O'Brien-Sow", "Jean-Luc", "O'Brien-Sow"),
        ("Sanne van der Meer", "Sanne", "van der Meer"),
        ("Tobias Lindqvist Jr.", "Tobias", "Lindqvist"),
        ("Анна Петровна Зуева", "Анна Петровна", "Зуева"),
        ("김민준", "민준", "김"),
        ("Lucía Ferrer S.", "Lucía", "Ferrer S."),
        ("Sukarni", None, "Sukarni"),
        ("The Tidal Flats Consortium", None, None),
    ],
)
def test_given_and_family_name(name, given, family):
    (author,) = cited(authors=[name]).author_details
    assert (author["name"], author["given"], author["family"]) == (name, given, family)


def test_chinese_names_open_with_the_family_name():
    assert [split_name(name, language="zh") for name in ("林小舟", "欧阳舟")] == [("小舟", "林"), ("舟", "欧阳")]


def test_metadata_knows_a_double_family_name():
    article = cited(authors=["Ana García López"], head=tags(author="García López, Ana"))
    assert (details(article, "given"), details(article, "family")) == (["Ana"], ["García López"])


def test_tags_follow_their_author_whatever_the_order():
    head = tags(
        ("author", "Raman, P."), ("author_institution", "Port Ansel"), ("author_orcid", "0000-0002-1825-0097"),
        ("author", "Oyelaran, Maren"), ("author_institution", "Northmere"), ("author_orcid", "0000-0002-1825-0098"),
    )  # fmt: skip
    article = cited(head=head)
    assert details(article, "affiliations") == [["Northmere"], [], ["Port Ansel"]]
    assert details(article, "orcid") == [None, None, "0000-0002-1825-0097"]  # the other's check digit is wrong


NORTH, PORT = "University of Münden", "Institute for Coastal Research, Port Ansel"


@pytest.mark.parametrize(
    ("byline", "line", "expected"),
    [
        (
            "{}<sup>1,2</sup>, {}<sup>2,*</sup> and {}",
            f"<sup>1</sup>University of M<span>ü</span>nden<br><sup>2</sup> {PORT}. E-mail: t@example.org",
            [[NORTH, PORT], [PORT], []],
        ),
        (
            "{}<sup>b</sup>, {}<sup>a</sup>, {}<sup>a</sup>",
            f"<p>a {NORTH}</p><p>b {PORT}</p>",
            [[PORT], [NORTH], [NORTH]],
        ),
        (f"<p>{{}}</p><p>{NORTH}</p><p>{{}}</p><p>{{}}</p><p>{PORT}</p>", "", [[NORTH], [], [PORT]]),
        (
            "{}, Software,<sup>2</sup> {}, {}, Data,<sup>1</sup>",
            f"<p>1 {NORTH}</p><p>2 {PORT}</p>",
            [[PORT], [], [NORTH]],
        ),
        ("{}, {}, {}", NORTH, [[NORTH]] * 3),
        ("{}, {}, {}", f"<p>{NORTH}</p><p>{PORT}</p>", [[]] * 3),
    ],
    ids=["numbers", "letters", "beside", "after roles", "shared", "whose is not said"],
)
def test_affiliations(byline, line, expected):
    assert details(cited(line, byline=byline.format(*AUTHORS)), "affiliations") == expected


def test_an_orcid_link_belongs_to_the_name_beside_it():
    link = '<a href="https://orcid.org/0000-0002-1825-0097"><img src="id.png"></a>'
    article = cited(byline="<span>{}</span>, <span>{} {link}</span>, <span>{}</span>".format(*AUTHORS, link=link))
    assert details(article, "orcid") == [None, "0000-0002-1825-0097", None]


def test_three_thousand_authors():
    syllables = [consonant + vowel for consonant in "bdfgklmnprs" for vowel in "aeiou"]
    names = [f"Ana K{first}{second}" for first in syllables for second in syllables][:3000]
    byline = ", ".join(f"{name}<sup>{1 + number % 2}</sup>" for number, name in enumerate(names))
    article = cited(f"<sup>1</sup>{NORTH}<br><sup>2</sup>{PORT}", byline=byline, authors=names)
    assert details(article, "affiliations") == [[NORTH], [PORT]] * 1500


def test_affiliations_are_found_though_the_authors_are_named_again_below():
    first, second = AUTHORS[:2]
    byline = f"<p>{first}<br>Quay University</p><p>{second}<br>Institute for Coastal Research</p>"
    again = f'<h2>Authors</h2><p class="authors"><a href="/p/1">{first}</a>, <a href="/p/2">{second}</a></p>'
    article = cited(byline=byline, below=again)
    assert details(article, "affiliations") == [["Quay University"], ["Institute for Coastal Research"]]
