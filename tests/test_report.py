import asyncio
from contextlib import ExitStack
from dataclasses import replace

import pytest
from layouts import element, hidden, rendered, text, three_columns
from parsel import Selector
from playwright.sync_api import sync_playwright
from support.pages import ABSTRACT, AUTHORS, BODY, TITLE, content, page

from scrapy_webextract.browser.chromium import Chromium
from scrapy_webextract.browser.standalone import Renderer
from scrapy_webextract.cli import main
from scrapy_webextract.core.article import AuthorDetails
from scrapy_webextract.core.extraction import analyse
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page import Document
from scrapy_webextract.report import write_report


def report_on(document, **options):
    return Selector(write_report(analyse(document, Options(**options)), None, Options(**options)))


def words(selection):
    return " ".join(" ".join(selection.css("::text").getall()).split())


def headings(report):
    return [heading.partition(":")[0] for heading in report.css("h2::text").getall()]


def photographed(html):
    async def render():
        async with Renderer(timeout=120) as renderer:
            return await renderer.render(Document(None, html), screenshot=True, offline=True)

    return asyncio.run(render())


@pytest.fixture
def open_in_browser(tmp_path):
    """Opens a report from a file, as its reader would, and gives the tab and the URLs that it asked for."""

    def opened(html):
        (file := tmp_path / "opened.html").write_text(html, encoding="utf-8")
        playwright = stack.enter_context(sync_playwright())
        # Without the crawler's flags, which would keep a smuggled image from loading.
        executable = Chromium.configured({}).launch_options({}).get("executable_path")
        tab, requests = playwright.chromium.launch(executable_path=executable).new_page(), []
        tab.on("request", lambda request: request.url.startswith(("file:", "data:")) or requests.append(request.url))
        tab.goto(file.as_uri())
        return tab, requests

    with ExitStack() as stack:
        yield opened


def test_each_field_has_its_value_source_and_confidence():
    analysis = analyse(Document(html=page()), Options())
    report = Selector(write_report(analysis, None, Options()))
    for name, value in (("title", TITLE), ("author", AUTHORS[-1]), ("date", "2021-03-14"), ("abstract", ABSTRACT)):
        shown = words(report.css(f"#{name}"))
        assert value in shown
        assert analysis.sources[name] in shown
        assert f"{analysis.article.confidence[name]:.2f}" in shown
    assert TITLE in words(report.css(report.css("#title a").attrib["href"]).xpath("ancestor::tr"))


def test_the_citation_has_its_sources_and_the_whole_paper_its_parts():
    tags = {"journal_title": "Letters in Coastal Biology", "volume": "12", "doi": "10.5555/12"}
    head = "".join(f'<meta name="citation_{name}" content="{value}">' for name, value in tags.items())
    head += '<link rel="license" href="https://creativecommons.org/licenses/by/4.0/">'
    cited = "".join(f"<li>Finch W. Mud, part {n}. J Mud. 200{n};3:1-9. doi:10.5555/mud.{n}</li>" for n in range(1, 6))
    exhibits = """<figure><img src="/tide.png"><figcaption>Figure 1. Divisions by the hour.</figcaption></figure>
    <table><caption>Table 1. Two flats.</caption><tr><th>Flat<th>Cells<tr><td>North<td>12<tr><td>Bay<td>9</table>"""
    body = f"<h2>Introduction</h2>{BODY}{exhibits}<h2>Results</h2>{BODY.replace('the', 'our')}"
    html = page(content(body=f"{body}<h2>References</h2><ol class=references>{cited}</ol>"), head=head)
    analysis = analyse(Document("https://a.example/1", html), Options())
    analysis.article.doubts = ["date: unsure"]
    report = Selector(write_report(analysis, None, Options()))
    for name, value in (("journal", tags["journal_title"]), ("volume", "12"), ("doi", "10.5555/12")):
        assert words(report.css(f"#field-{name}")) == f"{value} metadata (citation)"
    for name, value in (("type", "journal-article"), ("license", "https://creativecommons"), ("retracted", "no")):
        assert words(report.css(f"#field-{name}")).startswith(value)
    assert words(report.css("#doubts")) == "To check: date: unsure"
    assert "genre: scholarly" in words(report.css("header"))
    assert report.css("#references code::text").getall() == [f"10.5555/mud.{n}" for n in range(1, 6)]
    figure, table = map(words, report.xpath("//section[h2 = 'Figures and tables']//tbody/tr"))
    assert "image Figure 1. Divisions by the hour." in figure
    assert "table, 3 × 2 Table 1. Two flats." in table


def test_a_page_that_was_not_rendered_has_all_but_the_pictures():
    report = report_on(Document(html=page()))
    assert headings(report) == ["Fields", "Method B", "Candidates", "Blocks"]
    assert "not rendered" in words(report.css("header"))


def test_method_b_shows_its_votes_and_its_title():
    report = report_on(Document(html=page()), method="structure")
    root, title = map(words, report.xpath("//section[starts-with(h2, 'Method B')]").css(".chosen"))
    assert root.startswith("div#text") and root.endswith(" 4")
    assert title.startswith(f"h1 {TITLE[:30]}")
    assert "Candidates" not in headings(report)


@pytest.mark.parametrize(("glyph", "strokes"), [("ellipse", 3 * 16), ("polygon", 3 * 8)])
def test_cuts_are_drawn_with_the_chosen_glyph(glyph, strokes):
    report = report_on(three_columns(), glyph=glyph, assume_article=True)
    assert report.css("figure h3::text").getall() == ["Cut 1: 4 bands", "Cut 2: 3 columns", "Cut 3: 3 bands"]
    assert report.css("figure path::attr(d)")[1].get().count("M") == strokes
    assert report.css(".column").attrib == {"x": "216", "y": "116", "width": "708", "height": "648", "class": "column"}


@pytest.mark.parametrize(
    "document",
    [Document(), rendered(hidden("Some words")), rendered(element(text((-9999, -50, 100, 20))))],
    ids=["empty", "hidden", "off the page"],
)
def test_pages_that_show_nothing(document):
    report = report_on(document)
    assert report.css(".status::text").get() in ("blocked", "not_article")
    assert report.css(".reason::text").get()


def test_a_blocked_page_shows_the_reason_and_the_text():
    report = report_on(Document(html="<title>Just a moment...</title><h1>Verify you are human</h1>"))
    assert report.css(".status::text").get() == "blocked"
    assert "Fields" not in headings(report)
    assert "Verify you are human" in words(report.css("main"))


def test_the_command_reports_on_a_failed_download(server, tmp_path):
    output = tmp_path / "report.html"
    assert main(["inspect", server.url("/gone"), "--no-render", "-o", str(output)]) == 1
    report = Selector(output.read_text(encoding="utf-8"))
    assert report.css(".status::text").get() == "failed"
    assert "404" in report.css(".reason::text").get()


def test_the_command_boxes_the_fields_on_a_screenshot(server, tmp_path, open_in_browser):
    output = tmp_path / "report.html"
    html = page(
        head="<style>h1 { position: absolute; top: 40px; left: 300px; margin: 0 } h1 + p { margin-top: 150px }</style>"
    )
    assert main(["inspect", server.add("/a", html), "-o", str(output)]) == 0
    tab, requests = open_in_browser(output.read_text(encoding="utf-8"))
    picture, box = tab.locator(".picture image").bounding_box(), tab.locator(".box.title").bounding_box()
    scale = 1280 / picture["width"]
    assert [scale * (box[axis] - picture[axis]) for axis in "xy"] == pytest.approx([300, 40], abs=12)
    assert not tab.locator(".layer.glyphs").is_visible()
    tab.locator("label", has_text="glyphs").click()
    assert tab.locator(".layer.glyphs").is_visible()
    assert not tab.locator(".layer.fields").is_visible()
    assert requests == []


@pytest.mark.parametrize("with_policy", [True, False], ids=["as written", "by escaping alone"])
def test_the_pages_text_and_scripts_stay_inert(server, open_in_browser, with_policy):
    markup = f'"></title></style></svg><img src="{server.url("/x")}" onerror="ran=1"><script>ran=1</script>'
    written = markup.replace("<", "&lt;").replace('"', "&quot;")
    html = page(
        content(f"Tides {written}", body=f'{BODY}<p id="{written}" class="{written}">{written}</p>'),
        script="window.ran = 1",
        title=written,
    )
    photograph = photographed(html)
    options = Options(assume_article=True)
    analysis = analyse(replace(photograph.document, url=f"javascript:{markup}"), options)
    analysis.article.journal = analysis.article.abstract = markup
    analysis.article.references, analysis.article.doubts = [{"text": markup, "doi": markup}], [markup]
    analysis.sources["journal"] = markup
    analysis.article.author_details = [
        AuthorDetails(name=markup, given=markup, family=None, affiliations=[markup], orcid=markup)
    ]
    report = write_report(analysis, photograph.screenshot, options)
    assert "Content-Security-Policy" in report
    tab, requests = open_in_browser(report if with_policy else report.replace("Content-Security-Policy", "Off", 1))
    assert markup in tab.locator("header").inner_text()
    assert markup in tab.locator("section").last.inner_text()
    assert tab.evaluate("typeof ran") == "undefined"
    assert tab.locator("script, img, [onerror], a:not([href^='#'])").count() == 0
    assert requests == server.hits == []
