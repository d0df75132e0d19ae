"""The citation of a DOI whose page gives none, in the dialects of Crossref and DataCite."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from library import QUICK, SPIDER, paper, redirect, rows_in, scrapy, setting_options
from pybtex.database import parse_file
from support.server import Reply

from scrapy_webextract.spiders.csl import citation_in
from scrapy_webextract.spiders.jats import abstract_text

CSL_JSON = "application/vnd.citationstyles.csl+json"
CROSSREF = {
    "DOI": "10.5555/walled",
    "type": "journal-article",
    "title": "CO<sub>2</sub> uptake by <i>Zostera marina</i>",
    "subtitle": ["mud &amp; sand"],
    "author": [
        {
            "given": "Émile",
            "family": "van der Berg",
            "ORCID": "http://orcid.org/0000-0002-1825-0097",
            "affiliation": [{"name": "Institute of Tides"}],
        },
        {"name": "The Seagrass Consortium", "affiliation": []},
    ],
    "container-title": "Letters in Coastal Biology",
    "volume": "12",
    "issue": "3",
    "page": "201-214",
    "ISSN": ["2049-3630"],
    "publisher": "Tideline Press",
    "issued": {"date-parts": [[2020, 12, 5]]},
    "published-online": {"date-parts": [[2020, 12, 5]]},
    "published-print": {"date-parts": [[2021, 3]]},
    "abstract": "<jats:title>Abstract</jats:title><jats:p>Meadows store carbon (p &lt; 0.05).</jats:p>",
    "license": [
        {"URL": "https://press.example/mining", "content-version": "tdm"},
        {"URL": "https://creativecommons.org/licenses/by/4.0/", "content-version": "vor"},
    ],
    "updated-by": [{"type": "retraction", "DOI": "10.5555/notice"}],
}
DATACITE = {
    "type": "thesis",
    "id": "https://doi.org/10.5555/file",
    "DOI": "10.5555/FILE",
    "title": "Salt wedges",
    "author": [{"family": "Raman", "given": "Priya"}, {"literal": "Harbour Survey"}],
    "categories": ["salinity", "estuaries"],
    "issued": {"date-parts": [[2019]]},
    "publisher": "University of Tideford",
}


def citation(record, **changes):
    return citation_in(json.dumps(record | changes).encode(), record["DOI"].lower())


def test_a_crossref_record():
    found = {name: value for name, value in citation(CROSSREF).items() if value and name != "confidence"}
    details = found.pop("author_details")
    assert found == {
        "title": "CO₂ uptake by Zostera marina: mud & sand",
        "author": ["Émile van der Berg", "The Seagrass Consortium"],
        "date": "2020-12-05",
        "online_date": "2020-12-05",
        "issue_date": "2021-03",
        "abstract": "Meadows store carbon (p < 0.05).",
        "doi": "10.5555/walled",
        "type": "journal-article",
        "journal": "Letters in Coastal Biology",
        "volume": "12",
        "issue": "3",
        "pages": "201-214",
        "issn": ["2049-3630"],
        "publisher": "Tideline Press",
        "license": "https://creativecommons.org/licenses/by/4.0/",
        "retracted": True,
    }
    assert [(one["family"], one["affiliations"], bool(one["orcid"])) for one in details] == [
        ("van der Berg", ["Institute of Tides"], True),
        (None, [], False),
    ]


@pytest.mark.parametrize(
    ("changes", "name", "expected"),
    [
        ({"type": "proceedings-article"}, "type", "conference-paper"),
        ({"type": "posted-content"}, "type", "preprint"),
        ({"type": "article-journal"}, "type", "journal-article"),
        ({"type": "book-chapter", "container-title": ["Notes in Ecology", "Mudflats"]}, "journal", "Mudflats"),
        ({"type": "dissertation", "institution": [{"name": "Tideford"}]}, "publisher", "Tideford"),
        ({"issued": {"date-parts": [[None]]}}, "date", "2020-12-05"),
        ({"issued": {"date-parts": [["2018", "7"]]}}, "date", "2018-07"),
        ({"page": None, "article-number": "e41"}, "pages", "e41"),
        ({"title": ["&lt;i&gt;Ulva&lt;/i&gt;"], "subtitle": []}, "title", "Ulva"),
    ],
)
def test_other_forms(changes, name, expected):
    assert citation(CROSSREF, **changes)[name] == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<jats:sec>\n<jats:title>Methods</jats:title>\n<jats:p>We dug.</jats:p></jats:sec>", "Methods: We dug."),
        ("<p>One.</p><p>Two<br>three, 10<sup>3</sup>.</p>", "One. Two three, 10³."),
        ("If a<b and c>d, we stop.", "If a<b and c>d, we stop."),
        ("<jats:p/>", None),
    ],
)
def test_markup_in_abstracts(markup, expected):
    assert abstract_text(markup) == expected


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["date-parts", "name", "URL"]), inner),
    max_leaves=4,
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(sorted(CROSSREF.keys() - {"title", "DOI"})), JSON)
def test_one_odd_value_costs_no_record(name, value):
    assert citation(CROSSREF, **{name: value})["title"].startswith("CO₂ uptake")


@pytest.fixture
def dois(server):
    """A resolver that negotiates as the real one does: by a redirect to the agency."""
    limited = [Reply("", 429, headers={"Retry-After": 1})]
    record = Reply(json.dumps(CROSSREF), content_type=CSL_JSON)
    pdf, wall = Reply(b"%PDF-1.7 salt", content_type="application/pdf"), Reply("Checking your browser", 403)
    answers = {
        "walled": (wall, lambda hit: limited.pop() if limited else record),
        "file": (pdf, Reply(json.dumps(DATACITE), content_type=CSL_JSON)),
        "no-csl": (wall, Reply("", 406)),
        "only-html": (wall, "<p>A page</p>"),
        "1": (paper(1), record),
    }
    for name, (page, answer) in answers.items():
        targets = server.add(f"/page/{name}", page), server.add(f"/agency/{name}", answer)
        server.add(f"/doi/10.5555/{name}", lambda hit, to=targets: redirect(to[hit.headers["Accept"] == CSL_JSON]))
    return [f"10.5555/{name}" for name in (*answers, "unknown")]


def test_every_doi_that_has_a_record_is_cited(server, dois, tmp_path):
    chosen = {"WEBEXTRACT_DOI_RESOLVER": server.url("/doi"), "RETRY_ENABLED": True}
    chosen |= {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": tmp_path / "cache"}
    feeds = ["-O", tmp_path / "a.jsonl", "-O", tmp_path / "a.bib", "-a", f"pdfs={tmp_path / 'pdfs'}"]
    log = scrapy("-a", f"urls={','.join(dois)}", *feeds, *setting_options(QUICK | chosen)).stderr
    rows = {row["input"].removeprefix("10.5555/"): row for row in rows_in(tmp_path / "a.jsonl")}
    assert {name: (row["status"], row["reason"].partition(". ")[2]) for name, row in rows.items() if row["reason"]} == {
        "walled": ("blocked", "The citation comes from the DOI resolver."),
        "file": ("failed", "The citation comes from the DOI resolver."),
        "no-csl": ("blocked", "The DOI resolver gave no citation (HTTP status 406: no CSL-JSON for this DOI)."),
        "only-html": ("blocked", "The DOI resolver gave no citation (its answer is not a record with a title)."),
        "unknown": ("failed", "The DOI resolver gave no citation (HTTP status 404: no such DOI)."),
    }
    assert (rows["walled"]["url"], server.hits_on("/agency/1")) == (server.url("/page/walled"), [])
    assert Path(rows["file"]["pdf_file"]).read_bytes() == b"%PDF-1.7 salt"
    entries = {entry.fields["doi"].lower(): entry.type for entry in parse_file(tmp_path / "a.bib").entries.values()}
    assert entries == {"10.5555/1": "article", "10.5555/walled": "article", "10.5555/file": "phdthesis"}
    assert "Cited from the DOI resolver: 2" in log
    assert "Traceback" not in log


def test_a_setting_turns_records_off(server, dois, crawl):
    chosen = {"WEBEXTRACT_DOI_RESOLVER": server.url("/doi"), "WEBEXTRACT_DOI_RECORDS": False}
    [row] = crawl(spider=SPIDER, arguments={"urls": dois[:1]}, settings=QUICK | chosen).items
    assert (row["status"], row["title"], server.hits_on("/agency/walled")) == ("blocked", None, [])
