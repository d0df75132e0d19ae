"""Keeping a library up to date: OAI-PMH, other lists, PDFs, and the monthly command."""

from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from library import QUICK, SPIDER, add_papers, contents, paper, redirect, scrapy, setting_options
from pybtex.database import parse_file
from support.server import Reply

from scrapy_webextract.spiders.feeds import links_in_feed


def oai(inner, status=200):
    document = f'<?xml version="1.0"?><OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">{inner}</OAI-PMH>'
    return Reply(document, status, "text/xml")


def record(name, *identifiers, relation="", header=""):
    values = "".join(f"<dc:identifier>{one}</dc:identifier>" for one in identifiers)
    values += f"<dc:title>p &lt; 0.05</dc:title><dc:relation>{relation}</dc:relation>"
    metadata = f'<metadata><dc xmlns:dc="http://purl.org/dc/elements/1.1/">{values}</dc></metadata>'
    return f"<record><header {header}><identifier>oai:journal:{name}</identifier></header>{metadata}</record>"


def records(inner, token=""):
    return oai(f"<ListRecords>{inner}<resumptionToken>{token}</resumptionToken></ListRecords>")


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (record(1, "10.5555/1", "https://journal.example/a?id=1&amp;v=2"), "https://journal.example/a?id=1&v=2"),
        (record(1, "Raman (2020) Mud", "https://handles.example/1/2", "doi:10.5555/1"), "10.5555/1"),
        (record(1, "https://handles.example/1/2"), "https://handles.example/1/2"),
        (
            record(1, "https://journal.example/1/a.pdf", relation="https://journal.example/1/"),
            "https://journal.example/1/",
        ),
    ],
    ids=range(4),
)
def test_the_address_of_a_record(entry, expected):
    url = "https://journal.example/oai?verb=ListRecords&metadataPrefix=oai_dc"
    [address] = links_in_feed(records(entry).body.encode(), url, "https://doi.org/").articles
    assert (address.doi or address.url) == expected


def test_endpoints_text_sitemaps_and_listings_that_hide_entries(server, crawl):
    add_papers(server, range(1, 10))

    def endpoint(hit):
        query = dict(parse_qsl(urlsplit(hit.path).query))
        if "verb" not in query:
            return oai('<error code="badVerb"/>', 422)
        if query.get("resumptionToken") == "b&c=d":
            return records(record(0, server.url("/paper/9"), header='status="deleted"'), "e")
        if query == {"verb": "ListRecords", "resumptionToken": "e"}:
            return records(record(3, "10.5555/3"))
        if query == {"verb": "ListRecords", "metadataPrefix": "oai_dc", "set": "tides:art", "from": "2021-03-01"}:
            return records("".join(record(n, server.url(f"/paper/{n}")) for n in (1, 2)), "b&amp;c=d")
        return oai('<error code="noRecordsMatch"/>' if "set" in query else '<error code="badArgument">No date</error>')

    server.add("/oai", endpoint)
    lines = Reply("\n".join(server.url(f"/paper/{n}") for n in (4, 5)), content_type="text/plain")
    expected = {
        server.url("/oai?set=tides:art&from=2021-03-01"): ["10.5555/1", "10.5555/2", "10.5555/3"],
        server.url("/oai?set=empty"): ["The page is not an article, and no article was found through it."],
        server.url("/oai?from=March"): ["The OAI-PMH endpoint refused the request (badArgument: No date)."],
        server.add("/sitemap.txt", lines): ["10.5555/4", "10.5555/5"],
        server.add("/toc", contents([6, 7, 8], after="<button>Load more</button>")): [
            *(f"10.5555/{n}" for n in (6, 7, 8)),
            'The listing hides further entries behind "Load more", and they were not read.',
        ],
    }
    settings = QUICK | {"WEBEXTRACT_DOI_RESOLVER": server.url("/doi")}
    done = crawl(spider=SPIDER, arguments={"urls": list(expected)}, settings=settings)
    found = {url: sorted(row["doi"] or row["reason"] for row in done.items if row["input"] == url) for url in expected}
    assert found == expected
    assert [row["url"] for row in done.items if row["partial"]] == [server.url("/toc")]


def test_the_monthly_update_adds_only_what_is_new_with_its_pdfs(server, tmp_path):
    def add(number, file):
        tag = f'<meta name="citation_pdf_url" content="{server.add(f"/files/{number}", file)}">'
        server.add(f"/paper/{number}", paper(number).replace("</head>", f"{tag}</head>"))

    def pdf(number):
        return Reply(f"%PDF-1.7 {number}", content_type="application/octet-stream")

    add(1, redirect(server.add("/store/1", pdf(1))))
    add(2, Reply("<html><p>Log in to read this %PDF-1.7 file</p></html>", content_type="application/pdf"))
    add(3, redirect(server.add("/members/3", pdf(3))))
    add(4, pdf(4))
    server.add("/robots.txt", Reply("User-agent: *\nDisallow: /members", content_type="text/plain"))
    library, folder = tmp_path / "library.bib", tmp_path / "my pdfs"
    command = ["-a", f"urls={server.add('/toc', contents([1, 2, 3]))}", "-a", f"skip={library}", "-o", library]
    command += ["-a", f"pdfs={folder}", *setting_options(QUICK)]

    def files():
        entries = [entry.fields for entry in parse_file(library).entries.values()]
        return sorted(
            (one["doi"], "file" in one and any(pdf.name in one["file"] for pdf in folder.iterdir())) for one in entries
        )

    assert "Traceback" not in scrapy(*command).stderr
    assert files() == [("10.5555/1", True), ("10.5555/2", False), ("10.5555/3", False)]
    assert server.hits_on("/members/3") == []

    server.add("/toc", contents([1, 2, 3, 4]))
    server.hits.clear()
    scrapy(*command)
    assert files()[3:] == [("10.5555/4", True)]
    assert sorted(map(Path.read_bytes, folder.iterdir())) == [b"%PDF-1.7 1", b"%PDF-1.7 4"]
    assert [hit.path for hit in server.hits] == ["/robots.txt", "/toc", "/paper/4", "/files/4"]


@pytest.mark.parametrize(
    ("argument", "message"), [("url=10.5555/1", "Did you mean urls?"), (f"pdfs={__file__}", "must be a folder")]
)
def test_a_wrong_argument_is_named(argument, message, server):
    done = scrapy("-a", f"urls={server.url()}", "-a", argument, code=2)
    assert message in done.stderr
    assert ("Traceback" in done.stderr, server.hits) == (False, [])
