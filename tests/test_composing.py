import re
from collections import defaultdict
from datetime import date
from html import unescape
from pathlib import Path
from urllib.parse import unquote_plus

import pytest

from scrapy_webextract.core.text import squeezed
from scrapy_webextract.training.composing import compose
from scrapy_webextract.training.composing.calendars import solar_hijri
from scrapy_webextract.training.composing.disguise import disguised
from scrapy_webextract.training.composing.family import families
from scrapy_webextract.training.composing.gold import article_labels
from scrapy_webextract.training.composing.ledger import MARK, Ledger
from scrapy_webextract.training.examples import Example

SENTENCE = "The seeds that lie deep in the dunes of {} are older than those at the surface, and {} of them sprouted."


def corpus(size):
    def example(number, place, **more):
        paragraphs = [SENTENCE.format(place, count) for count in range(8)]
        gold = {"title": f"Dunes of {place}", "abstract": SENTENCE.format(place, "few"), "body": "\n".join(paragraphs)}
        return Example(Path(), gold | {"fold": number % 2, "author": [f"Ada Quil{chr(97 + number % 26)}"], **more})

    return [example(0, "unread", set="sealed"), *(example(number, f"fold{number % 2}") for number in range(size))]


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return [(one.document().html, one.expected) for one in compose(corpus(700), tmp_path_factory.mktemp("composed"))]


def text_of(html):
    return squeezed(unescape(re.sub(r"(?s)<head>.*?</head>|<script.*?</script>|<sup>.*?</sup>|<[^>]*>", "", html)))


def test_composing_twice_gives_the_same_pages(tmp_path):
    first, second = (compose(corpus(100), tmp_path / name) for name in "ab")
    assert [one.expected for one in first] == [one.expected for one in second]
    assert [one.file.read_bytes() for one in first] == [one.file.read_bytes() for one in second]


def test_a_family_and_its_texts_stay_in_one_fold(pages):
    folds = defaultdict(set)
    for html, expected in pages:
        folds[expected["site"]].add(expected["fold"])
        assert f"fold{1 - expected['fold']}" not in html.lower()
        assert "of unread" not in html.lower()
    assert all(len(own) == 1 for own in folds.values())


def test_every_family_has_articles_and_other_pages(pages):
    found = {(expected["site"], expected["kind"]) for _, expected in pages}
    assert len(families()) >= 50
    assert found >= {(f"composed-{family.name}", kind) for family in families() for kind in ("article", "other")}


def test_labels_stand_in_the_page(pages):
    for html, expected in pages:
        assert not MARK.search(html + str(expected))
        if "visible" not in expected:
            continue
        text, visible = text_of(html), expected["visible"]
        wanted = [expected["title"], *(expected["body"] or "").splitlines()]
        if "abstract" in visible:
            wanted.append(expected["abstract"])
        if "author" in visible:
            wanted += [name.split()[-1] for name in expected["author"]]  # given names may be cut to initials
        assert "title" in visible, expected["id"]
        assert [one for one in wanted if squeezed(one) not in text] == [], expected["id"]
        for field in ("journal", "doi", "publisher"):
            assert squeezed(expected.get(field) or "") in squeezed(unescape(unquote_plus(html))), expected["id"]
        if "date" in visible:
            days = [date.fromisoformat(f"{one}-01-01"[:10]) for one in expected["date"]]
            assert any(str(day.year) in text or str(solar_hijri(day)[0]) in text for day in days), expected["id"]


def test_pages_fetch_no_styles_or_scripts(pages):
    assert not any(re.search(r"<link|<script src|url\(|@import|src=\"http", html) for html, _ in pages)


def test_only_the_facts_that_reach_the_page_are_labelled():
    ledger = Ledger()
    title, day = ledger.mark("title", "Salt & sand"), ledger.mark("date", "2019-05-03")
    year, _ = ledger.mark("date", "2019"), ledger.mark("abstract", "Never printed.")
    name = ledger.mark("author 0", "Ada Quilt", "Quilt, Ada")
    html = f'<head><meta content="{day}"><meta content="{name}"></head><h1>{title}</h1><p>{year}</p>'
    labels = article_labels(ledger, html, "report")
    assert (labels["title"], labels["author"], labels["abstract"]) == ("Salt & sand", ["Ada Quilt"], None)
    assert (labels["date"], labels["visible"]) == (["2019-05-03", "2019"], ["title", "date"])


def test_a_disguised_page_keeps_its_styles_and_loses_its_names():
    html = disguised('<style>.title{color:red}</style><body><h1 class="title">Dunes</h1>', "salt")
    own, heading = re.search(r'<div class="(\w+) (\w+)">Dunes</div>', html).groups()
    assert f".{own}{{color:red}}" in html
    assert f":where(.{heading}){{font-size:2em" in html
    assert "title" not in html


@pytest.mark.parametrize(
    ("day", "solar"),
    [("2023-10-13", (1402, 7, 21)), ("2021-03-20", (1399, 12, 30)), ("2024-03-20", (1403, 1, 1))],
)
def test_solar_hijri_days(day, solar):
    assert solar_hijri(date.fromisoformat(day)) == solar
