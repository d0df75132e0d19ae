"""Which kind of work a paper is."""

import pytest
from support.citations import cited, json_ld, place, rows, tags
from support.pages import ABSTRACT, AUTHORS, TITLE

from scrapy_webextract import extract

MEETING_MENU = '<nav><a href="/k">Keynotes</a> <a href="/a">Accepted Papers</a> <a href="/v">Venue</a></nav>'


@pytest.mark.parametrize(
    ("parts", "kind"),
    [
        ({}, "journal-article"),
        ({"head": tags(journal_title="Proceedings of the Tidal Society", volume=12, issue=3)}, "journal-article"),
        ({"head": tags(journal_title="Tides", article_type="Report")}, "journal-article"),
        ({"line": "Journal of Tides, Vol. 12, No. 3", "above": "<p>Symposium</p>"}, "journal-article"),
        ({"head": tags(journal_title="Proceedings of the Conference on Tides", volume=2, issue=1)}, "conference-paper"),
        ({"head": tags(inbook_title="Tides", conference_title="Workshop on Tides")}, "conference-paper"),
        ({"head": f"<title>{TITLE} | ICTF 2021</title>"}, "conference-paper"),
        ({"url": "https://tides2021.example/17.html"}, "conference-paper"),
        ({"above": MEETING_MENU}, "conference-paper"),
        ({"head": tags(journal_title="tideRxiv")}, "preprint"),
        ({"url": "https://eprint.tides.example/2021/17"}, "preprint"),
        ({"url": "https://eprints.tides.example/id/eprint/17"}, "journal-article"),
        ({"head": tags(inbook_title="The Book of Mud")}, "chapter"),
        ({"line": "ISBN 978-0-00-000000-2"}, "book"),
        ({"line": "<p>ISBN 978-0-00-000000-2</p>" + rows(Type="Doctoral thesis")}, "thesis"),
        ({"abstract": ABSTRACT.replace("We followed", "This dissertation followed")}, "thesis"),
        ({"above": "<p>Working Paper No. 317</p>"}, "report"),
        ({"line": "No 412, Discussion Papers from the Quay Institute"}, "report"),
        ({"line": "pp. 133-152", "url": "https://books.quay.example/books/8830"}, "chapter"),
        ({"line": "Tech. Rep. 317, Quay University"}, "report"),
        ({"line": "Research output: Chapter in Book/Report/Conference proceeding › Chapter"}, "chapter"),
        ({"head": json_ld(**{"@type": "Dataset", "name": TITLE})}, "dataset"),
    ],
)
def test_the_kind_of_work(parts, kind):
    assert cited(**parts).type == kind


@pytest.mark.parametrize(
    ("line", "kind", "whole"),
    [
        ("Published in <i>Estuarine Research</i>, 2021", "journal-article", "Estuarine Research"),
        ("Publié dans Marées Atlantiques, 2021", "journal-article", "Marées Atlantiques"),
        ("In Advances in Tidal Systems (AITS), 2021", "conference-paper", "Advances in Tidal Systems (AITS)"),
        ("Accepted at ICTF 2021", "conference-paper", "ICTF 2021"),
        ("In: T. Reed (ed.), Coasts in Change, 2021, pp. 45-67", "chapter", "Coasts in Change"),
        ("In: Coasts in Change / coord. por Tomás Reed, 2021, págs. 45-67", "chapter", "Coasts in Change"),
        ("Volume: Third Workshop on Mud<br>Year: 2021", "conference-paper", "Third Workshop on Mud"),
        ("Published in May 2021", "journal-article", None),
        ("Under review, 2021", "preprint", None),
    ],
)  # fmt: skip
def test_a_line_that_introduces_the_whole(line, kind, whole):
    article = cited(line)
    assert (article.type, article.journal, article.date[:4]) == (kind, whole, "2021")


@pytest.mark.parametrize("kind", ["Thesis", "Report", "Dataset", "Book", "Preprint"])
def test_a_work_that_is_part_of_nothing_has_no_journal(kind):
    article = cited("Journal of Tides, Vol. 12, No. 3, pp. 201-214", head=f'<meta name="DC.type" content="{kind}">')
    assert (article.type, *place(article)) == (kind.lower(), None, None, None, None)


def test_a_declared_book_is_one_however_its_page_reads():
    html = f'<meta property="og:type" content="book"><h1>Ferry Nights</h1><p>By {AUTHORS[0]}</p><p>{{}}</p>'
    blurb = "When the last ferry leaves, Ada stays behind on the island, and she has until morning to find her brother."
    assert extract(html.format(blurb), assume_article=True).type == "book"
