"""Licence, retraction, walls and pagers, and whose text the body is."""

import json

import pytest
from whole_pages import CLOSING, OPENING, TITLE, URL, complete, paper

BY = "https://creativecommons.org/licenses/by/4.0/"


def json_ld(**work):
    return f'<script type="application/ld+json">{json.dumps({"@type": "NewsArticle", **work})}</script>'


@pytest.mark.parametrize(
    "parts",
    [
        {"head": f"<link rel=license href={BY}>"},
        {"head": f'<meta name=DC.Rights content="© The authors"><meta name=DC.Rights content="{BY}">'},
        {"head": json_ld(license={"@id": BY})},
        {"after": f"<p>This work is licensed under a <a href={BY}>Creative Commons licence</a>.</p>"},
        {"after": f"<div><a href={BY.removeprefix('https:')}><img src=/cc.png></a></div>"},
        {"after": f"<p>Open access ({BY}).</p>"},
        {"after": "<p>Distributed under the Creative Commons Attribution 4.0 International License.</p>"},
        {"outside": f"<footer>This article is under <a href={BY}>CC BY</a>.</footer>"},
    ],
)
def test_the_licence_of_the_work(parts):
    assert paper(**parts).license == BY


def test_a_licence_by_its_name():
    article = paper(after="<p>Licence: CC BY-NC-ND 3.0</p>")
    assert article.license == "https://creativecommons.org/licenses/by-nc-nd/3.0/"


@pytest.mark.parametrize(
    "parts",
    [
        {"middle": f"<figure><img src=/a.png><figcaption>Ada Quill, <a href={BY}>CC BY 4.0</a></figcaption></figure>"},
        {"after": f"<p>Photo: Ada Quill, <a rel=license href={BY}>CC BY 4.0</a></p>"},
        {"outside": f"<footer><a rel=license href={BY}>Some rights reserved</a></footer>"},
        {"outside": f"<div>Content on this site is under <a href={BY}>CC BY 4.0</a>.</div>"},
        {"middle": f"<p class=text>Many funders now ask their grantees to choose <a href={BY}>CC BY 4.0</a>.</p>"},
        {"head": '<meta name=DC.Rights content="https://journal.example/terms">'},
    ],
)
def test_the_licence_of_a_picture_or_the_site_is_not_the_works(parts):
    assert paper(**parts).license is None


@pytest.mark.parametrize(
    ("parts", "retracted"),
    [
        ({"title": f"RETRACTED ARTICLE: {TITLE}"}, True),
        ({"title": f"[Withdrawn] {TITLE}"}, True),
        ({"title": f"{TITLE} (Retracted)"}, True),
        ({"head": f'<meta name=citation_title content="WITHDRAWN: {TITLE}">'}, True),
        ({"head": json_ld(creativeWorkStatus="Retracted")}, True),
        ({"above": "<div role=alert>This article has been <a href=/n>retracted</a>.</div>"}, True),
        ({"above": "<p>This paper has been withdrawn by Ada Quill</p>"}, True),
        ({"above": "<p>A Retraction to this article was published on 2 May 2024</p>"}, True),
        ({"above": "<span class=badge>Retracted</span>"}, True),
        ({"above": "<p>本文已撤稿</p>"}, True),
        ({"title": f"Retraction Note: {TITLE}", "above": "<p>This article has been retracted.</p>"}, False),
        ({"title": f"Retracted: {TITLE}", "above": f"<p>We have retracted the article titled “{TITLE}”.</p>"}, False),
        ({"title": "Retracted study is still cited"}, False),
        ({"middle": "<p class=text>Asked.</p><p class=text>This paper was retracted, the editor said.</p>"}, False),
        ({"outside": "<aside><a href=/o>RETRACTED: Another paper</a></aside>"}, False),
        ({"above": "<div hidden>This article has been retracted.</div>"}, False),
        ({}, False),
    ],
)
def test_retraction(parts, retracted):
    assert paper(**parts).retracted is retracted


@pytest.mark.parametrize(
    ("parts", "partial"),
    [
        ({"after": "<div>Subscribe to continue reading.</div>"}, True),
        ({"after": "<div><h2>This post is for paid subscribers</h2></div>"}, True),
        ({"after": "<p>La suite est réservée aux abonnés.</p>"}, True),
        ({"head": json_ld(isAccessibleForFree="False", wordCount=900)}, True),
        ({"after": "<div>Page 1 of 3</div>"}, True),
        ({"head": f"<link rel=next href={URL}/2/>"}, True),
        ({"after": "<div>Pages: 1 <a href=?page=2>2</a></div>"}, True),
        ({"after": "<a href=salt_2.html>下一页</a>", "url": f"{URL}.html"}, True),
        ({"after": "<a href=?page=3>Next page</a>", "url": f"{URL}?page=2"}, True),
        ({"after": "<div>Page 3 of 3 <a href=?page=2>2</a></div>", "url": f"{URL}?page=3"}, False),
        ({"after": "<a rel=next href=/news/13>Next</a>", "url": "https://journal.example/news/12"}, False),
        ({"head": "<link rel=next href=/articles/silt>"}, False),
        ({"after": f"<a href={URL}/comment-page-2>Next</a>"}, False),
        ({"head": json_ld(isAccessibleForFree=False, wordCount=45)}, False),
        ({"after": "<div hidden>Subscribe to continue reading.</div>"}, False),
        ({"after": "<p>Subscribe to our newsletter.</p><p>To read the full report, see the board's site.</p>"}, False),
    ],
)
def test_partial(parts, partial):
    assert paper(**parts).partial is partial


def story(tag, heading, text):
    return f"<{tag} class=post><{heading}>{text[:20]}</{heading}><time>4 March</time><p class=text>{text}</p></{tag}>"


@pytest.mark.parametrize(("tag", "heading"), [("article", "h1"), ("article", "h2"), ("div", "h1")])
def test_the_next_story_of_an_endless_page_is_left_out(tag, heading):
    assert complete(story(tag, "h1", OPENING) + story(tag, heading, CLOSING)).body == OPENING


@pytest.mark.parametrize(
    "html",
    [
        f"<article><h1>{TITLE}</h1>{story('article', 'h2', OPENING)}{story('article', 'h2', CLOSING)}</article>",
        f"<section><h1>{TITLE}</h1><p>By Ada</p><p class=text>{OPENING}</section><section><h1>End"
        f"</h1><p class=text>{CLOSING}",
    ],
)
def test_updates_and_sections_are_no_further_stories(html):
    assert complete(html).body.endswith(CLOSING)


def paragraph(text):
    return {"type": "paragraph", "content": [{"type": "text", "text": part} for part in (text[:9], text[9:])]}


def data(**story):
    others = [{"title": "Ten towpath walks", "body": "Another story. " * 90}]
    return json.dumps({"props": {"related": others, "story": {"title": TITLE, **story}}}).replace("</", "<\\/")


@pytest.mark.parametrize(
    "head",
    [
        json_ld(articleBody=f"{OPENING}\n\n{CLOSING}"),
        json_ld(articleBody=f"&lt;p&gt;{OPENING}&lt;/p&gt;&lt;p&gt;{CLOSING}&lt;/p&gt;"),
        f'<script type="application/json">{data(content=f"<p>{OPENING}</p><p>{CLOSING}</p>")}</script>',
        f"<script>window.state = {data(content={'rendered': f'<p>{OPENING}</p><p>{CLOSING}</p>'})};</script>",
        f"<script>state={data(body=[{'type': 'text', 'content': text} for text in (OPENING, CLOSING)])}</script>",
        f"<script>state={data(body={'content': [paragraph(OPENING), paragraph(CLOSING)]})}</script>",
    ],
)
def test_a_text_that_only_the_data_hold_is_the_body(head):
    assert complete(f"{head}<h1>{TITLE}</h1><div id=app></div>").body == f"{OPENING}\n\n{CLOSING}"


def test_data_replace_neither_a_text_that_is_shown_nor_a_missing_one_by_the_abstract():
    assert paper(head=json_ld(articleBody=f"{OPENING} Advertisement {CLOSING}")).body == f"{OPENING}\n\n{CLOSING}"
    abstract = f"{OPENING} {CLOSING}"
    assert complete(f"{json_ld(articleBody=abstract)}<h1>{TITLE}</h1>", abstract=abstract).body is None
