import pytest
from whole_pages import paper

from scrapy_webextract.core.features.reference_list import find_reference_list
from scrapy_webextract.core.page import Document, build_page

CITED = [
    "Marsh, H. (1998). Salt and silt in the lower river. Estuary Notes, 12, 33–41.",
    "Pryce, O., Quill, A. (2004). Tides of the western ports. Quayside Press.",
    "Harbour Board. (in press). A survey of the channel. Board Papers, 7, 1–9.",
    "Verhoef, T. (2019). Two layers are enough. Journal of Flow, 3, 100–118.",
]
HEADING = "<h2>References</h2>"


def each(template):
    return "".join(template.format(text, n=number) for number, text in enumerate(CITED, 1))


def texts(after, **arguments):
    return [reference["text"] for reference in paper(after=after, **arguments).references]


LISTS = {
    "list": f"{HEADING}<ol>{each('<li>{}</li>')}</ol>",
    "paragraphs": f"{HEADING}{each('<p>{}</p>')}<p>Share this</p>",
    "paragraphs before thanks": f"{HEADING}{each('<p>{}</p>')}<p>Acknowledgements</p><p>We thank the crew of 2019.</p>",
    "bold heading": f"<p><b>7. Literature cited:</b></p>{each('<p>{n}. {}</p>')}",
    "wiki": f"<h2>References<span>[<a href=/e>edit</a>]</span></h2><ol>{each('<li>^ <a href=#a>a</a> b {}')}</ol>",
    "roman heading": f"<h2>VI. REFERENCES</h2>{each('<p>[{n}] {}</p>')}",
    "line breaks": f"<div><h3>Referências</h3><div>{each('{}<br>')}</div></div>",
    "double line breaks": f"<div><h3>References</h3><p>{each('{}<br><br>')}</p></div>",
    "heading among the lines": f"<p><b>References</b><br>{each('{}<br>')}</p>",
    "bare text after the heading": f"<div>{HEADING}{each('{}<br>')}</div>",
    "table": f"{HEADING}<table>{each('<tr><td>[{n}]</td><td>{}</td></tr>')}</table>",
    "definitions": f"{HEADING}<dl>{each('<dt>Author, 200{n}</dt><dd>{}</dd>')}</dl>",
    "no heading": f"<div id=refs class='references csl-bib-body'>{each('<div class=csl-entry>{}</div>')}</div>",
    "role": f"<section role=doc-bibliography><ul>{each('<li>{}</li>')}</ul></section>",
    "labels": f"{HEADING}{each('<div class=ref><div class=label>{n}</div><div><p>{}</p></div></div>')}",
    "links": f"{HEADING}<ul>{each('<li><a href=#r{n}>↵</a>{} [<a href=/p>PubMed</a>] [<a href=/s>Scopus</a>]')}</ul>",
    "unknown links": f"{HEADING}<ul>{each('<li>{} <a href=/k>Etsi kirjastosta</a>')}</ul>",
    "lists of links": f"{HEADING}<ol>{each('<li>{}<ul><li><a href=/v>Article</a><li><a href=/c>CAS</a></ul>')}</ol>",
    "preface": f"{HEADING}<div><p>Works before 1990 are in the first part, see there.</p>{each('<div>{}</div>')}</div>",
    "twice": f"{HEADING}<ol>{each('<li>{}</li>')}</ol><aside>{HEADING}<ol>{each('<li>{}</li>')}</ol></aside>",
    "sections": f"{HEADING}<h3>Primary sources</h3><ul><li>{CITED[0]}<li>{CITED[1]}</ul>"
    f"<h3>Secondary sources</h3><ul><li>{CITED[2]}<li>{CITED[3]}</ul>",
    "before citing works": f"{HEADING}<ul>{each('<li>{}</li>')}</ul><h3>Cited by</h3>"
    "<ul><li>Reed, A. (2023). The wedge again. Estuary Notes, 37, 2–8.</ul>",
}


@pytest.mark.parametrize("markup", LISTS.values(), ids=LISTS)
def test_a_list_gives_its_entries_without_numbers_and_controls(markup):
    assert texts(markup) == CITED


def test_an_entry_in_many_elements_is_one_text():
    entry = "<li><ol><li>Marsh H,<li>Pryce O</ol><div>(<div>200{}</div>)</div><div>Salt and silt</div>. <i>Notes</i> 1."
    found = texts(f"{HEADING}<ol>{''.join(map(entry.format, range(3)))}</ol>")
    assert found == [f"Marsh H, Pryce O (200{n}) Salt and silt. Notes 1." for n in range(3)]


def test_a_linked_title_is_no_control():
    entry = "<li><p>Marsh H (200{0})</p><p><a href=/{0}>Salt of the {1}</a></p><p>Notes 1:3.</p>".format
    assert texts(f"{HEADING}<ol>{entry(1, 'sea')}{entry(2, 'river')}</ol>") == [
        "Marsh H (2001) Salt of the sea Notes 1:3.",
        "Marsh H (2002) Salt of the river Notes 1:3.",
    ]


def test_an_address_on_a_line_of_its_own_stays_with_its_entry():
    lines = f"{CITED[0]}<br>https://doi.org/10.5555/salt.1<br><br>{CITED[1]}<br><br>{CITED[3]}"
    assert paper(after=f"{HEADING}<p>{lines}</p>").references == [
        {"text": f"{CITED[0]} https://doi.org/10.5555/salt.1", "doi": "10.5555/salt.1"},
        {"text": CITED[1], "doi": None},
        {"text": CITED[3], "doi": None},
    ]


@pytest.mark.parametrize("heading", ["参考文献", "【参考文献】", "<b>参 考 文 献</b>", "<b>参考文献(References)</b>"])
def test_a_chinese_list(heading):
    cited = [
        "林海, 周平. 河口盐水楔的观测[J]. 河口学报, 2011, 12(3): 56-58.",
        "周平. 潮汐概论[M]. 青岛: 海港出版社, 2008.",
    ]
    assert texts(f"<p>{heading}</p><p>[1]{cited[0]}</p><p>［2］ {cited[1]}</p>") == cited


@pytest.mark.parametrize(
    "markup",
    [
        f"<h2>Cited by</h2><ol>{each('<li>{}</li>')}</ol>",
        f"<h2>Related articles</h2><ol>{each('<li>{}</li>')}</ol>",
        f"{HEADING}<p>None are available.</p><h2>Cited by</h2><ol>{each('<li>{}</li>')}</ol>",
        f"<ul><li><a href=#r>References</a></ul><ol>{each('<li>{}</li>')}</ol>",
        f"<div class='citedby references'><ol>{each('<li>{}</li>')}</ol></div>",
        f"{HEADING}<p>© 2025 Quayside Press. All rights reserved.</p>",
        "<h2>References</h2><p>Ask a former teacher, and give them a month.</p><p>Thank them afterwards.</p>",
    ],
)
def test_other_lists_are_no_references(markup):
    assert texts(markup) == []


@pytest.mark.parametrize(
    "rest",
    [
        " doi:10.5555/salt(1).9.",
        " doi:<span>10.5555/salt(1).9</span><span>pmid:123</span>",
        " <a href='https://doi.org/10.5555%2Fsalt(1).9'>Crossref</a>",
        " <a href='/doi/10.5555/salt(1).9/abstract'>Abstract</a>",
        " <a href='/out?doi=10.5555%2Fown&key=10.5555%2Fsalt(1).9'>Crossref</a>",
        "<a href='https://doi.org/10.5555/salt(1).9'><img src=/crossref.gif></a>",
    ],
)
def test_a_doi_is_read_from_the_text_or_the_links(rest):
    found = paper(after=f"{HEADING}<ol><li>{CITED[0]}{rest}<li>{CITED[1]}</ol>", doi="10.5555/own").references
    assert [reference["doi"] for reference in found] == ["10.5555/salt(1).9", None]


def test_meta_tags_stand_in_for_a_missing_list():
    parts = "citation_title=Salt; and silt; citation_author=H Marsh; citation_author=O Pryce; citation_doi=10.5555/s.1"
    head = f'<meta name=citation_reference content="{parts}"><meta name=citation_reference content="{CITED[1]}">'
    assert paper(head=head).references == [
        {"text": "H Marsh, O Pryce. Salt; and silt. 10.5555/s.1", "doi": "10.5555/s.1"},
        {"text": CITED[1], "doi": None},
    ]
    assert texts(LISTS["list"], head=head) == CITED


def test_the_list_covers_its_heading_and_the_copies_in_pop_ups():
    page = build_page(Document(html=f"<p>Text.</p><div hidden>{CITED[1]}</div><p>More.</p>{LISTS['list']}<p>End.</p>"))
    found = find_reference_list(page)
    assert [block.text for block in page.blocks if block.index not in found.blocks] == ["Text.", "More.", "End."]
    assert page.blocks[found.start].text == "References"
