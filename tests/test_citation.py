"""The citation's fields, on a page whose title and byline are plain."""

import pytest
from support.citations import URL, cited, details, json_ld, place, rows, tags
from support.pages import AUTHORS, TITLE, content, page

from scrapy_webextract import extract

REFERENCES = (
    "<h2>References</h2><ol><li>Abara H (2004) Long-term trends in the erosion of marsh edges. Shore and Shelf "
    '25(2): 239-248. doi:10.5555/cited.1 <a href="/cited.pdf">Erosion of marsh edges in the long term (PDF)</a></li>'
    '<li>Eklund C (1997) Bed strength on tidal flats.<br>DOI: <a href="https://doi.org/10.5555/cited.2">'
    "10.5555/cited.2</a></li></ol>"
)


def test_extract_gives_the_citation():
    source = "<p>Letters in Coastal Biology, Vol. 12, No. 3, pp. 201–214. DOI: 10.5555/lcb.4417</p>"
    article = extract(page(content().replace("<section", source + "<section") + REFERENCES), URL)
    assert (article.doi, *place(article)) == ("10.5555/lcb.4417", "Letters in Coastal Biology", "12", "3", "201-214")
    assert details(article, "family") == ["Oyelaran", "Lindqvist", "Raman"]


def test_meta_tags_come_before_the_text():
    head = tags(
        doi="doi:10.5555/lcb.4417", journal_title="Tides", volume="Vol. 12", issue="0", firstpage=201, lastpage=14,
        issn="20493630", publisher="Saltmarsh Press", keywords="diatoms; tides", pdf_url="4417.pdf",
    )  # fmt: skip
    article = cited("Volume 99, Issue 4. doi:10.5555/other", head=head)
    assert (article.doi, *place(article)) == ("10.5555/lcb.4417", "Tides", "12", None, "201-214")
    assert (article.issn, article.publisher) == (["2049-3630"], "Saltmarsh Press")
    assert (article.keywords, article.pdf_url) == (["diatoms", "tides"], URL + ".pdf")


def test_json_ld():
    periodical = {"@type": "Periodical", "name": "Tides", "issn": ["2049-3630"]}
    work = {
        "@type": "ScholarlyArticle",
        "sameAs": "https://doi.org/10.5555/lcb.4417",
        "pagination": "201-214",
        "isPartOf": {"issueNumber": 3, "isPartOf": {"volumeNumber": "12", "isPartOf": periodical}},
        "author": [{"name": AUTHORS[1], "affiliation": "Port Ansel", "sameAs": "orcid.org/0000-0002-1825-0097"}],
    }
    article = cited(head=json_ld(**work))
    assert (article.doi, *place(article), article.issn) == (
        "10.5555/lcb.4417",
        "Tides",
        "12",
        "3",
        "201-214",
        ["2049-3630"],
    )
    assert details(article, "affiliations") == [[], ["Port Ansel"], []]
    assert details(article, "orcid") == [None, "0000-0002-1825-0097", None]


def test_values_in_scripts_count_only_if_they_agree():
    assert cited(head='<script>paper = {"doi": "10.5555/own", "volume": "12"}</script>').volume == "12"
    assert cited(head='<script>refs = [{"doi": "10.5555/a"}, {"doi": "10.5555/b"}]</script>').doi is None


@pytest.mark.parametrize(("title", "volume"), [(TITLE.replace("Tidal", "{T}idal"), "12"), ("Another paper", None)])
def test_a_bibtex_entry_counts_if_it_has_the_articles_title(title, volume):
    entry = (
        f'@article{{key,\n title = {{{title}}},\n journal = {{Shore \\& Shelf}},\n volume = "12",\n pages={{5--9}}\n}}'
    )
    article = cited(below=f"{REFERENCES}<pre>{entry}</pre>")
    assert place(article) == (("Shore & Shelf", "12", None, "5-9") if volume else (None,) * 4)


@pytest.mark.parametrize(
    ("line", "doi"),
    [
        ("DOI: 10.5555/lcb.4417.", "10.5555/lcb.4417"),
        ("(doi:10.5555/0002-8703(85)90653-2)", "10.5555/0002-8703(85)90653-2"),
        ("10.5555/(SICI)1096(1997)18:1&lt;3::AID&gt;3.0.CO;2-M", "10.5555/(SICI)1096(1997)18:1<3::AID>3.0.CO;2-M"),
        ('<a href="https://doi.org/10.5555%2Flcb.4417">Permanent link</a>', "10.5555/lcb.4417"),
        ('<a href="/a">https://doi.org/10.5555/lcb.4417</a><a href="/b">Get rights</a>', "10.5555/lcb.4417"),
        ("<dl><dt>DOI</dt><dd>10.5555/lcb.4417</dd></dl>", "10.5555/lcb.4417"),
        ("<p>doi:10.5555/lcb.4417.g001</p><p>doi:10.5555/lcb.4417</p>", "10.5555/lcb.4417"),
    ],
)
def test_the_doi_as_pages_show_it(line, doi):
    assert cited(line, below=REFERENCES).doi == doi


def test_the_doi_in_the_address():
    assert cited(url="https://journal.example/doi/10.5555/lcb.4417/full?from=toc").doi == "10.5555/lcb.4417"


def test_a_line_that_cites_the_article_counts_anywhere():
    line = f"<p>Oyelaran M, et al. (2021) {TITLE}. Tides 12(3): e4417. https://doi.org/10.5555/lcb.4417</p>"
    article = cited(below=REFERENCES + line)
    assert (article.doi, *place(article)) == ("10.5555/lcb.4417", "Tides", "12", "3", "e4417")


@pytest.mark.parametrize(
    "parts",
    [
        {"below": REFERENCES},
        {"below": REFERENCES.replace("<h2>References</h2>", "")},
        {"line": "Correction: Tides 13(1): 5. doi:10.5555/correction"},
        {"line": "Journal DOI: 10.5555/(ISSN)2049-3630"},
        {"line": '<div class="related-articles"><p>Tides 9(1): 1-9</p><p>doi:10.5555/teaser</p></div>'},
        {"below": "<p>The counts of cells for all four sites are kept at doi:10.5555/counts</p>"},
        {"abstract": None, "below": "<p>Tides, Vol. 12, pp. 201-214</p><p>DOI: 10.5555/paper</p>"},
        {"abstract": None, "line": "The study came out this week in a new journal, doi:10.5555/paper"},
    ],
    ids=["references", "without heading", "correction", "journal", "teaser", "data", "story", "story's lead"],
)
def test_other_works_lend_nothing(parts):
    article = cited(**parts)
    assert (article.doi, article.volume, article.issue, article.pages, article.pdf_url) == (None,) * 5


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Shore and Shelf, Volume 12, Issue 3, May 2021, Pages 201-214", ("Shore and Shelf", "12", "3", "201-214")),
        ("Shore Shelf. 2021 May 4;12(3):201-14.", ("Shore Shelf", "12", "3", "201-214")),
        ("Shore Shelf. 2021 May 4;12(Web issue):W1–W9.", ("Shore Shelf", "12", "Web issue", "W1-W9")),
        ("Tides 12, 201–214 (5 June 2021)", ("Tides", "12", None, "201-214")),
        ("Tides 12, Article number: 4417 (2021)", ("Tides", "12", None, "4417")),
        ("Revista de Marés, v. 12, n. 3, p. 201-214, 2021", ("Revista de Marés", "12", "3", "201-214")),
        (
            "Zeitschrift für Gezeiten, Band 12, Heft 3, Seiten 201–214",
            ("Zeitschrift für Gezeiten", "12", "3", "201-214"),
        ),
        ("《潮汐学报》2021年 第12卷 第3期 201-214页", ("潮汐学报", "12", "3", "201-214")),
        ("Vol. 12 No. 3 (2021): Journal of Tides", ("Journal of Tides", "12", "3", None)),
        ("<table><tr><th>刊 名</th><td>潮汐研究 2021年12卷3期</td></tr></table>", ("潮汐研究", "12", "3", None)),
        ("Current Tides, Volumes 5–6, Pages 201–214", ("Current Tides", "5–6", None, "201-214")),
        ("Citation: Archives of Mud, Volume 12, Issues 1–3", ("Archives of Mud", "12", "1–3", None)),
        ("Journal of Tides, Volume XII Issue III, Page No. 201 - 214", ("Journal of Tides", "XII", "III", "201-214")),
        ("Journal of Tides, Volume 12.3", ("Journal of Tides", "12", "3", None)),
        ("Journal of Tides 12(May):201--214, 2021", ("Journal of Tides", "12", None, "201-214")),
        ("Journal of Tides 12 (2021) 3, 201-214", ("Journal of Tides", "12", "3", "201-214")),
        ("Journal of Tides, Vol. 12 ›› Issue (3): 201-214", ("Journal of Tides", "12", "3", "201-214")),
        ("Journal of Tides, Vol. 12, pp. 214-201", ("Journal of Tides", "12", None, "201-214")),
        ("Shore Shelf 2021; 12(3): 201-214", ("Shore Shelf", "12", "3", "201-214")),
        ("Posted 4 May 2021, 10:15 GMT", (None,) * 4),
        ("Funded by the Tidal Trust, grant no. 4417", (None,) * 4),
    ],
)
def test_journal_volume_issue_and_pages(line, expected):
    assert place(cited(line)) == expected


def test_the_issues_pages_are_not_the_articles():
    article = cited("Pages 201-214", above="<p>Tides</p><p>Volume 12, Issue 3</p><p>Pages 150-290</p>")
    assert place(article) == ("Tides", "12", "3", "201-214")


def test_an_abbreviation_gives_way_to_the_full_name():
    article = cited("Natl. J. Coast. Biol. 12(3): 201-214", above="<p>National Journal of Coastal Biology</p>")
    assert article.journal == "National Journal of Coastal Biology"


def test_issns_need_their_check_digit():
    assert cited(below="<p>ISSN 2049-3630 (print), eISSN 2049-3631</p>").issn == ["2049-3630"]


@pytest.mark.parametrize(
    ("parts", "publisher"),
    [
        ({"line": "Publisher: Saltmarsh, Port Ansel"}, "Saltmarsh"),
        (
            {"below": "<p>© The Authors. Published by Saltmarsh Ltd on behalf of the Tidal Society.</p>"},
            "Saltmarsh Ltd",
        ),
        ({"line": "© 2021 Saltmarsh Press. All rights reserved.", "below": "<p>More</p>" * 20}, "Saltmarsh Press"),
        ({"line": "© 2021 Maren Oyelaran", "below": "<p>More</p>" * 20}, None),
        ({"below": "<footer>© 2025 Paperhost GmbH</footer>"}, None),
    ],
)
def test_publisher(parts, publisher):
    assert cited(**parts).publisher == publisher


@pytest.mark.parametrize(
    "shown",
    [
        "<p><b>Keywords:</b> diatoms; tidal clock; mud.</p>",
        "<p>KEY WORDS—diatoms, tidal clock, mud</p>",
        "<h3>Keywords</h3><ul><li>diatoms</li><li>tidal clock</li><li>mud</li></ul><p>Share</p>",
        '<h3>Mots-clés</h3><p><a href="/1">diatoms</a> <a href="/2">tidal clock</a> <a href="/3">mud</a></p>',
        "<p>【关键词】diatoms；tidal clock；mud</p>",
    ],
)
def test_keywords(shown):
    assert cited(below=shown).keywords == ["diatoms", "tidal clock", "mud"]


@pytest.mark.parametrize(("listed", "kept"), [("diatoms, tides", ["diatoms", "tides"]), ("news, sport, jobs", [])])
def test_the_plain_keywords_tag_must_fit_the_text(listed, kept):
    assert cited(head=f'<meta name="keywords" content="{listed}">').keywords == kept


def test_the_pdf_is_the_articles_and_not_a_supplement():
    links = '<a href="/files/s1.pdf">Supplementary PDF</a><br><a href="4417.pdf">Download PDF</a>'
    assert cited(links, below=REFERENCES).pdf_url == URL + ".pdf"


@pytest.mark.parametrize("href", ["javascript:open('a.pdf')", "#pdf", "//[broken/a.pdf"])
def test_a_pdf_needs_a_web_address(href):
    assert cited(f'<a href="{href}">Download PDF</a>').pdf_url is None


def test_keywords_hold_no_source_markup():
    assert cited(head=tags(keywords=r"$\Lambda$CDM; tides")).keywords == ["ΛCDM", "tides"]


def test_an_articles_place_in_its_issue_gives_way_to_its_page():
    head, url = tags(journal_title="Tideland Law Journal", volume=100, issue=4, firstpage=9), "https://law.example/4/9"
    assert cited("<h4>Citation</h4><p>100 Tideland L. J. 1673 (2021)</p>", head=head, url=url).pages == "1673"
    assert cited(head=head, url=url).pages == "9"


@pytest.mark.parametrize(
    ("line", "name"),
    [("<h5>The 4th Tidal Flats Conference</h5>", "The 4th Tidal Flats Conference"), ("", "4th Tidal Flats Conference")],
)
def test_a_meetings_name_is_without_its_place_and_dates(line, name):
    booktitle = "4th Tidal Flats Conference, Port Ansel, UK, May 20-24, 2021"
    entry = f"<pre>@inproceedings{{key,\n title = {{{TITLE}}},\n booktitle = {{{booktitle}}}\n}}</pre>"
    article = cited(line, below=entry)
    assert (article.type, article.journal) == ("conference-paper", name)


def test_a_doi_behind_a_button():
    buttons = '<p><a href="/code">Code</a> <a href="/d">Dataset</a> <a href="https://doi.org/10.5555/own">DOI</a></p>'
    assert cited(below="<p>More</p>" * 20 + buttons).doi == "10.5555/own"


def test_numbers_in_rows_with_a_colon_cell():
    article = cited(rows(Journal="Journal of Tides", Volume=12, Issue=3, Pages="201-214"))
    assert place(article) == ("Journal of Tides", "12", "3", "201-214")
