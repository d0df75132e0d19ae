"""Invented pages that scripts build, wholly or in part, and finished ones that only look the part."""

import json

from support.pages import ABSTRACT, AUTHORS, BODY, PARAGRAPHS, TITLE

HEADLINE = "Harbour board votes to close the mudflats to dredging"
REPORTER = "Ines Calloway"
_HEADER = (
    '<header><a href="/">{site}</a><nav><ul><li><a href="/issues">Issues</a></li><li><a href="/topics">Topics</a></li>'
    '<li><a href="/about">About</a></li><li><a href="/login">Sign in</a></li></ul></nav></header>'
)
_FOOTER = (
    '<div class="ad-slot"></div><footer><p>© 2024 {site}. All rights reserved. We use cookies to improve this site and '
    'to count its visitors.</p><a href="/privacy">Privacy</a> <a href="/contact">Contact</a></footer>'
    "<script>window.dataLayer = [];</script>"
)
_PAPER = {
    "title": f"<h1>{TITLE}</h1>",
    "author": f'<p class="authors">{", ".join(AUTHORS)}</p>',
    "date": '<p class="published">Published: 14 March 2021</p>',
    "doi": '<p class="doi">DOI: <a href="https://doi.org/10.5555/lcb.2021.14">10.5555/lcb.2021.14</a></p>',
    "abstract": f'<section class="abstract"><h2>Abstract</h2><p>{ABSTRACT}</p></section>',
    "body": f'<div class="article-body"><h2>Introduction</h2>{BODY}<h2>Discussion</h2>{BODY}</div>',
}
_STORY = {
    "title": f"<h1>{HEADLINE}</h1>",
    "author": f'<p class="byline">By <a rel="author" href="/staff/calloway">{REPORTER}</a></p>',
    "date": '<p><time datetime="2021-03-14">14 March 2021</time></p>',
    "body": f'<div class="article-body">{BODY}{BODY}</div>',
}
_PAPER_META = "".join(
    f'<meta name="citation_{name}" content="{value}">'
    for name, value in [("title", TITLE), ("date", "2021/03/14"), *(("author", name) for name in AUTHORS)]
)
_STORY_META = (
    f'<meta property="og:type" content="article"><meta property="og:title" content="{HEADLINE}">'
    f'<meta name="author" content="{REPORTER}"><meta property="article:published_time" content="2021-03-14T09:00Z">'
    '<meta property="og:description" content="The vote ends a dispute that has divided the town for six years.">'
)
_TEASERS = "".join(
    f'<div class="card"><h3><a href="/more/{number}">More from the coast, part {number}</a></h3><p>{text}</p></div>'
    for number, text in enumerate(PARAGRAPHS)
)


def _document(site, title, body, head, late_body):
    """Its script puts `late_body` in the place of the body."""
    script = f"onload = () => setTimeout(() => document.body.innerHTML = {json.dumps(late_body)}, 50)"
    script = "<script>" + script.replace("</", "<\\/") + "</script>" if late_body else ""
    return f'<!doctype html><html lang="en"><head><title>{title} | {site}</title>{head}{script}</head><body>{body}'


def _maker(site, title, parts):
    def framed(main):
        return f"{_HEADER.format(site=site)}{main}{_FOOTER.format(site=site)}"

    def whole(changes):
        return framed(f"<main><article>{''.join({**parts, **changes}.values())}</article></main>")

    def make(*, page=None, main=None, head="", finished=False, **changes):
        """With other HTML for the whole page, its main part or single parts. A script mends it, unless `finished`."""
        served = page if page is not None else framed(main) if main is not None else whole(changes)
        return _document(site, site if page and not head else title, served, head, None if finished else whole({}))

    return make


paper = _maker("Letters in Coastal Biology", TITLE, _PAPER)
story = _maker("The Estuary Courier", HEADLINE, _STORY)

PAPERS = {
    "bare-shell": paper(page='<div id="root"></div>'),
    "noscript-shell": paper(page="<noscript>You need to enable JavaScript to run this app.</noscript><x-app></x-app>"),
    "shell-with-meta-tags": paper(
        page='<div id="q"></div>', head=f'{_PAPER_META}<meta name="citation_abstract" content="{ABSTRACT}">'
    ),
    "shell-with-menus": paper(main='<div class="k7"></div>'),
    "shell-among-teasers": paper(main=f'<div id="app"></div><section><h2>Most read</h2>{_TEASERS}</section>'),
    "spinner": paper(main='<main><div class="spinner"></div><p>Loading…</p></main>'),
    "template": paper(author='<p class="authors">{{ paper.authors }}</p>', date="<p>{{ paper.date }}</p>"),
    "abstract-loading": paper(abstract="<section><h2>Abstract</h2><p>Loading abstract…</p></section>"),
    "abstract-loading-in-german": paper(abstract="<section><h2>Abstract</h2><p>Wird geladen…</p></section>"),
    "abstract-empty": paper(abstract='<div id="abstract"></div>'),
    "abstract-heading-alone": paper(abstract='<h2>Abstract</h2><div class="k3"></div>'),
    "abstract-cut": paper(abstract=f'<section class="abstract"><h2>Abstract</h2><p>{ABSTRACT[:190]}…</p></section>'),
    "abstract-skeleton": paper(abstract='<div class="abstract"><div class="skeleton"></div></div>', head=_PAPER_META),
    "authors-et-al": paper(author=f'<p class="authors">{AUTHORS[0]}, {AUTHORS[1]} et al.</p>'),
    "authors-plus-one": paper(author=f'<p class="authors">{AUTHORS[0]}, {AUTHORS[1]} <button>+1</button></p>'),
    "authors-show-all": paper(author=f'<p class="authors">{AUTHORS[0]}</p><p><a href="#">Show all authors</a></p>'),
    "authors-empty": paper(author='<ul class="author-list"></ul>'),
    "authors-without-a-trace": paper(author=""),
    "date-without-a-trace": paper(date=""),
    "full-text-empty": paper(body='<div id="fulltext"></div>'),
    "full-text-loading": paper(body="<div><p>Loading full text…</p></div>"),
}
STORIES = {
    "shell-with-meta-tags": story(page='<div id="__next"></div>', head=_STORY_META),
    "shell-with-menus": story(main="<main></main>", head=_STORY_META),
    "headline-alone": story(author="", date="", body=""),
    "byline-empty": story(author='<p class="byline"></p>'),
    "byline-by-alone": story(author='<p>By <span class="author-name"></span></p>'),
    "byline-element": story(author="<story-byline></story-byline>"),
    "date-empty": story(date='<p><time data-stamp="k81"></time></p>'),
    "date-slot": story(date='<span id="publish-date"></span>'),
    "body-empty": story(body='<div class="article-body"></div>', head=_STORY_META),
    "body-without-a-trace": story(body="", head=_STORY_META),
    "body-teaser": story(body=f"<div><p>{PARAGRAPHS[0]}</p><p>{PARAGRAPHS[1]}</p><p>{PARAGRAPHS[3][:150]}…</p></div>"),
    "body-skeleton": story(body=f'<div>{BODY[: BODY.rindex("<p>")]}<div class="skeleton"></div></div>'),
}
_FOLDED = f"<li>{AUTHORS[0]}</li><li>{AUTHORS[1]}</li><li hidden>{AUTHORS[2]}</li><li><button>+1 more</button></li>"
FINISHED = {
    "paper": paper(finished=True),
    "landing-page": paper(finished=True, body=""),
    "metrics-loading": paper(finished=True, doi=f'{_PAPER["doi"]}<div class="k4">Loading metrics…</div>'),
    "folded-authors": paper(finished=True, author=f'<ul class="authors">{_FOLDED}</ul>'),
    "authors-in-meta-tags": paper(
        finished=True, author=f'<p class="authors">{AUTHORS[0]} et al.</p>', head=_PAPER_META
    ),
    "story": story(finished=True),
    "unsigned-story": story(finished=True, author=""),
    "comments-loading": story(finished=True, body=f'{_STORY["body"]}<div id="comments">Loading…</div>'),
    "no-scripts": "<title>Soon</title><main></main>",
}
