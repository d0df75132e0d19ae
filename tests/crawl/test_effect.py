"""What counts as a change, when `auto` compares a rendered page with the plain one."""

from dataclasses import replace

import pytest
from support.pages import AUTHORS, PARAGRAPHS
from support.unfinished import paper

from scrapy_webextract.core.extraction import analyse
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page import Document
from scrapy_webextract.workers.task import Effect
from scrapy_webextract.workers.worker import effect_of

WHOLE = paper(finished=True)


def effect(before, after, **misread):
    """`misread` replaces fields of the plain reading."""
    plain, rendered = (Document("https://journal.example/a", html) for html in (before, after))
    return effect_of(analyse(rendered, Options()), plain, replace(analyse(plain, Options()).article, **misread))


def lacking(**parts):
    return paper(finished=True, **parts)


@pytest.mark.parametrize(
    ("before", "after", "name"),
    [
        (lacking(author=f'<p class="authors">{AUTHORS[0]}, {AUTHORS[1]}</p>'), WHOLE, "author"),
        (WHOLE.replace("14 March", "15 March"), WHOLE, "date"),
        (lacking(body=""), WHOLE, "body"),
        (WHOLE, lacking(body=f'<div class="article-body"><h2>Introduction</h2><p>{PARAGRAPHS[0]}</p></div>'), "body"),
        (WHOLE, lacking(head='<meta name="citation_volume" content="41">'), "volume"),
        (WHOLE, lacking(head='<meta name="citation_pdf_url" content="https://journal.example/a.pdf">'), "pdf_url"),
        ('<div id="root"></div>', WHOLE, "status"),
    ],
    ids=["co-author", "another day", "text added", "text taken away", "tag", "address", "shell"],
)
def test_what_scripts_write_or_take_away_is_a_change(before, after, name):
    assert name in effect(before, after).changes


def test_the_same_text_read_another_way_is_none():
    misread = {"title": "Letters in Coastal Biology", "author": AUTHORS[:1], "body": PARAGRAPHS[0], "doi": None}
    assert effect(WHOLE, WHOLE, **misread, doubts=[]) == Effect(has_new_text=False)


def test_a_notice_is_new_text_and_no_change():
    noticed = WHOLE.replace("<footer>", "<footer><p>Closed on Sunday morning.</p>")
    assert effect(WHOLE, noticed, author=AUTHORS[:1], doubts=[]) == Effect(has_new_text=True)


def test_words_that_styles_have_parted_are_no_new_text():
    joined, parted = (f"{WHOLE}<p>{space.join(['Subscriptions', 'Permissions'])}</p>" for space in ("", " "))
    assert not effect(joined, parted).has_new_text


def test_a_doubt_is_settled_only_by_another_value():
    assert effect(WHOLE, WHOLE, date="2024", doubts=["title: unsure", "date: unsure"]).settled == ["date"]
