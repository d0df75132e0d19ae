"""One self-contained HTML page on why a page gave its answer. It has no script and requests nothing."""

from scrapy_webextract.core.extraction import Analysis
from scrapy_webextract.core.options import Options
from scrapy_webextract.report.answer import answer_section
from scrapy_webextract.report.cuts import cuts_section
from scrapy_webextract.report.labels import blocks_section, candidates_section
from scrapy_webextract.report.markup import Markup, shortened, tag
from scrapy_webextract.report.parts import exhibits_section, references_section
from scrapy_webextract.report.picture import picture_section
from scrapy_webextract.report.style import STYLE
from scrapy_webextract.report.votes import votes_section

__all__ = ["write_report"]

# A second guard, behind escaping.
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"


def write_report(analysis: Analysis, screenshot: bytes | None, options: Options) -> str:
    """`screenshot` is a PNG of the page from its top left corner, at one pixel for each CSS pixel."""
    name = shortened(analysis.article.title or analysis.page.title or analysis.article.url or "Untitled page", 200)
    head = (
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"webextract inspect: {name}"),
        tag("style", Markup(STYLE)),
    )
    sections = (
        tag("div.pair", picture_section(analysis, screenshot, options.glyph), answer_section(analysis)),
        cuts_section(analysis.segmentation, options.glyph),
        votes_section(analysis, options),
        candidates_section(analysis),
        exhibits_section(analysis),
        references_section(analysis),
        blocks_section(analysis),
    )
    body = tag("body", _header(name, analysis, options), tag("main", sections))
    return f"<!doctype html>{tag('html', tag('head', head), body, lang='en')}"


def _header(name: str, analysis: Analysis, options: Options) -> Markup:
    article, page = analysis.article, analysis.page
    facts = [article.url]
    if page.blocks:
        facts += [
            "rendered" if page.has_layout else "not rendered: no screenshot, glyphs or cuts",
            f"text blocks: {len(page.blocks):,}",
            "method B alone" if options.method == "structure" else _model(analysis, options),
        ]
    if analysis.reading:
        genre = "scholarly" if analysis.reading.is_paper else "general"
        probability = analysis.reading.labelling.paper_probability
        facts.append(f"genre: {genre} ({max(probability, 1 - probability):.2f})")
    return tag(
        "header",
        tag("p.brand", "webextract inspect"),
        tag("h1", name, dir="auto"),
        tag("p.facts", tag(f"span.status.{article.status}", article.status), (tag("span", f) for f in facts if f)),
        article.reason and tag("p.reason", article.reason),
    )


def _model(analysis: Analysis, options: Options) -> str:
    if not options.model:
        return "model: installed"
    taught = ["status" if name == "article" else name for name in analysis.reading.taught] if analysis.reading else []
    return f"model: {options.model}, " + (f"taught {', '.join(taught)}" if taught else "no lesson for this page")
