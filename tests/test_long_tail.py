"""Small journals, proceedings and repositories, as their pages are marked up, without scholarly tags."""

import textwrap

import pytest
from articles import ABSTRACT, PARAGRAPHS

from scrapy_webextract import extract

TITLE = "Deep Seed Banks of Coastal Dunes and Their Use in Restoration"
AUTHORS = ["Ada Quill", "Tomas Verhoef", "Mei Lin"]
MENU = (
    "<ul class=menu>" + "".join(f'<li><a href="/{x}">{x}</a>' for x in ("Home", "About", "Papers", "Contact")) + "</ul>"
)
FOOT = "<div class=foot>© 2026 · <a href=/privacy>Privacy</a> · Last updated 3 February 2026</div>"


def bibtex(kind, **fields):
    lines = ",\n".join(f"  {name} = {{{value}}}" for name, value in fields.items())
    authors = "Quill, Ada and Verhoef, Tomas and Lin, Mei"
    return f"@{kind}{{quill,\n  author = {{{authors}}},\n  title = {{{TITLE}}},\n{lines}\n}}"


def rows(**values):
    return (
        "<table>"
        + "".join(f"<tr><th>{k.replace('_', ' ')}</th><td>{v}</td></tr>" for k, v in values.items())
        + "</table>"
    )


# Name -> the page, its date and its type.
PAGES = {
    "open access proceedings": (
        f"""<div id=header><a href=/>ICDE 2019 open access</a><div>These ICDE 2019 papers are the Open Access versions,
        provided by the Dune Foundation. Except for the watermark, they are identical to the accepted versions;
        the final published version of the proceedings is available from the publisher.</div></div><dl><dd>
        <div id=papertitle>{TITLE}</div><div id=authors><br><b><i>Ada Quill, Tomas Verhoef, Mei Lin</i></b>;
        Proceedings of the International Conference on Dune Ecology (ICDE), 2019, pp. 101-110</div>
        <font size=5><br><b>Abstract</b></font>
        <br><br><div id=abstract>{ABSTRACT}</div><font size=5><br><b>Related Material</b></font><br><br></dd>
        <dd>[<a href=p.pdf>pdf</a>] <div class=bibref>{
            bibtex("InProceedings", booktitle="Proceedings of the International Conference on Dune Ecology (ICDE)",
                   month="October", year="2019").replace(chr(10), "<br>")}</div></dd></dl>""",
        "2019-10", "conference-paper",
    ),
    "a year in the series' name": (
        f"""<nav><a href=/>Dune Proceedings</a></nav><div class=col><h4>{TITLE}</h4><p>Part of
        <a href=/paper/2020>Advances
        in Coastal Restoration Systems 33 (CoRS 2020)</a></p><div><a href=b.bib>Bibtex</a> <a href=p.pdf>Paper</a></div>
        <h4>Authors</h4><p><i>Ada Quill, Tomas Verhoef, Mei Lin</i></p><h4>Abstract</h4><p>{ABSTRACT}</p></div>""",
        "2020", "conference-paper",
    ),
    "a masthead with the meeting's days": (
        f"""<h1>9th European Symposium on Coastal Sediments</h1><p>Bergen, Norway, 12-15 June 2017</p>{MENU}
        <h3>{TITLE}</h3><p>Ada Quill (Quay University), Tomas Verhoef (Dune Labs), Mei Lin (Quay University)</p>
        <p>{ABSTRACT}</p><p><a href=12.pdf>Full paper</a></p>""",
        "2017", "conference-paper",
    ),
    "an abstract without a heading": (
        f"""{MENU}<h2>{TITLE}</h2><p><b><i>Ada Quill, Tomas Verhoef, Mei Lin</i></b>; 21(140):1−67, 2020.</p>
        <p>{ABSTRACT}</p><font color=gray><p>[abs]</font>[<a href=p.pdf>pdf</a>][<a href=p.bib>bib</a>]
        <p>© Journal of Dune Research 2020.</p>""",
        "2020", "journal-article",
    ),
    "an e-print with a history": (
        f"""<nav><a href=/>Ecology ePrint Archive</a></nav><h4>Paper 2021/114</h4><h3>{TITLE}</h3>
        {"".join(f"<div class=author><span>{name}</span>, Quay University</div>" for name in AUTHORS)}
        <h5>Abstract</h5><p>{ABSTRACT}</p><h5>Metadata</h5><dl><dt>Available format(s)<dd><a href=1.pdf>PDF</a>
        <dt>Publication info<dd>Preprint.<dt>Keywords<dd>dunes, seeds<dt>History<dd>2022-03-09: revised
        <dd>2021-02-01: received</dl><h5>BibTeX</h5>
        <pre>{bibtex("misc", howpublished="Ecology ePrint Archive", year="2021")}</pre>""",
        "2021", "preprint",
    ),
    "a working paper": (
        f"""{MENU}<h1>{TITLE}</h1><div class=people><a href=/people/1>Ada Quill</a>, <a href=/people/2>Tomas Verhoef</a>
        &amp; <a href=/people/3>Mei Lin</a></div><div><div><span>Working Paper</span> 28114</div><div><span>DOI</span>
        10.5555/w28114</div><div><span>Issue Date</span> <time>November 2020</time></div><div><span>Revision Date</span>
        <time>March 2022</time></div></div><div class=intro><p>{ABSTRACT}</p></div><a href=w.pdf>Download a PDF</a>""",
        "2020-11", "report",
    ),
    "a repository's table": (
        f"""<h1>Quay University Repository</h1>{MENU}<p>Please use this identifier to cite or link to this item:
        <code>http://hdl.example/123/456</code></p>""" + rows(
            Title=TITLE, Authors="Quill, Ada<br>Verhoef, Tomas<br>Lin, Mei", Advisor="Marsh, Hilda", Issue_Date="2014",
            Publisher="Quay University", Abstract=ABSTRACT, Type="Technical Report",
            Date_Accessioned="2016-05-04T10:00:00Z",
        ),
        "2014", "report",
    ),
    "rows with colons": (
        f"<h1>International Journal of Coastal Science</h1>{MENU}<table>" + "".join(
            f"<tr><td><b>{label}</b><td>:<td>{value}" for label, value in {
                "Title of the Paper": TITLE, "Authors": "Dr. Ada Quill, Tomas Verhoef, M.Sc., Prof. Mei Lin",
                "Volume": "7", "Issue": "3", "Publication Date": "25-03-2018", "Abstract": ABSTRACT,
            }.items()
        ) + "</table>",
        "2018-03-25", "journal-article",
    ),
    "a citation line alone dates it": (
        f"""{MENU}<div class=t>{TITLE}</div><div class=a>Ada Quill, Tomas Verhoef, Mei Lin</div><p>{ABSTRACT}</p>
        <p>Cite as: Quill, A., Verhoef, T., Lin, M. (2016) {TITLE}. Proc. Coastal Workshop 2016, 88-92,
        doi: 10.5555/cw.2016-18</p>""",
        "2016", "conference-paper",
    ),
    "a data set": (
        f"""{MENU}<section><span>Published March 4, 2021 | Version v2</span> <span>Dataset</span>
        <span>Open</span></section><h1>{TITLE}</h1>
        <ul class=creators><li>Quill, Ada<sup>1</sup><li>Verhoef, Tomas<sup>1</sup><li>Lin, Mei<sup>2</sup></ul>
        <section><h2>Description</h2><p>{ABSTRACT}</p></section><h2>Files</h2><p>cores.csv (2.1 MB)</p>
        <aside><h3>Details</h3><dl><dt>DOI<dd>10.5555/data.4581<dt>Resource type<dd>Dataset</dl>
        <h3>Technical metadata</h3><p>Created March 5, 2021</p><p>Modified July 19, 2024</p></aside>""",
        "2021-03-04", "dataset",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", PAGES)
def test_the_record(name):
    content, date, kind = PAGES[name]
    article = extract(f"<html><body>{content}{FOOT}")
    assert (article.status, article.title, article.author) == ("ok", TITLE, AUTHORS)
    assert (article.abstract, article.body) == (ABSTRACT, None)
    assert article.date == date or (name == "a masthead with the meeting's days" and article.date.startswith(date))
    assert article.type == kind


FAMILIES = ["Quill", "Verhoef", "Marsh", "Pryce", "Okafor", "Lindqvist"]
BYLINE = f"<p>{', '.join(AUTHORS)}</p>"


def paper(
    title=f"<h2>{TITLE}</h2>",
    byline=BYLINE,
    dated="<p>Published 4 March 2021</p>",
    abstract=ABSTRACT,
):
    masthead = "<h1>Journal of Dune Research</h1><p>Volume 4, Number 1</p>"
    return extract(f"<html><body>{masthead}{MENU}{title}{byline}{dated}<h3>Abstract</h3><p>{abstract}</p>{FOOT}")


@pytest.mark.parametrize(
    "title",
    [
        f"<h2>[P3-07] {TITLE}</h2>",
        f"<h2>{TITLE} = Los bancos de semillas de las dunas y su uso en la restauración</h2>",
        f"<div class=x7>{TITLE}</div>",
        f"<h2>{TITLE} [electronic resource]</h2>",
        f"<h2>{TITLE} <a href=#top>#</a></h2>",
        f"<h2>{TITLE} <i class=material-icons>lock_open</i></h2>",
        f"<h2>212/1480 - {TITLE}</h2>",
        f"<h2>{TITLE} | Ada Quill, Tomas Verhoef & Mei Lin</h2>",
    ],
)
def test_a_title_is_read_without_its_number_and_its_translation(title):
    assert paper(title=title).title == TITLE


@pytest.mark.parametrize(
    ("byline", "expected"),
    [
        ("<div><a href=#note>Ada Quill</a></div>", ["Ada Quill"]),
        ("<dl><dt>Contributors<dd>Ada Quill<dd>Mei Lin</dl>", ["Ada Quill", "Mei Lin"]),
        ("<dl><dt>Author/Editor:<dd>Quill, Ada</dl>", ["Ada Quill"]),
        ("<table><tr><td>作者<td>王小明；李华；</table>", ["王小明", "李华"]),
        ("<dl><dt>Authors<dd><pre>ADA QUILL\nMEI LIN</pre></dl>", ["ADA QUILL", "MEI LIN"]),
        ("<p>Ada Quill is Vice-Principal of Quay College</p>", ["Ada Quill"]),
        ("<table><tr><td>Author<td>: Ada Quill</table>", ["Ada Quill"]),
        ("<pre>Ada Quill    Tomas Verhoef    Mei Lin</pre>", AUTHORS),
        ("<p>Corresponding author: Mei Lin</p><p>Authors: Ada Quill, Tomas Verhoef, Mei Lin</p>", AUTHORS),
        ("<p>Lead author: Ada Quill</p><p>Contributing authors: Tomas Verhoef, Mei Lin</p>", AUTHORS),
        ("<p>Posted by Tom Reed on 3 May 2021</p><p>Authors: Ada Quill, Tomas Verhoef, Mei Lin</p>", AUTHORS),
        ("<div><b>Ada Quill</b><br>Author</div><div><b>Tom Reed</b><br>Supervisor</div>", ["Ada Quill"]),
        ("<div><button>Ada Quill</button></div>", ["Ada Quill"]),
        ("<blockquote><footer><a href=/a>Ada Quill</a></footer></blockquote>", ["Ada Quill"]),
        ("<p>May 3, 2021 by Tom Reed</p><p>By Ada Quill</p>", ["Ada Quill"]),
        ("<p>Ada Quill</p><p>Thomas R. Reed Professor of Law, Quay Law School.</p>", ["Ada Quill"]),
        ("<p>Ada Quill [Dune Language Committee], Mei Lin [Quay School]</p>", ["Ada Quill", "Mei Lin"]),
        ("<p>Autor: Quispe Mamani, Ana Maria</p>", ["Ana Maria Quispe Mamani"]),
        ("<p>Authors: Ada Quill, Mei Lin</p>", ["Ada Quill", "Mei Lin"]),
        (
            "<table><tr><td>1<td>Quill, A.B.<td>Quay University<tr><td>2<td>Lin, M.<td>Dune Institute</table>",
            ["A. B. Quill", "M. Lin"],
        ),
        ("<p>Quill, Ada [aut]; Reed, Tom [ths]</p>", ["Ada Quill"]),
        ("<dl><dt>Autor<dd><a href=/a>Condori Huanca, Luz Delia</a></dl>", ["Luz Delia Condori Huanca"]),
        (
            "<p>Ada Quill<sup>1</sup> and Mei Lin<sup>2</sup>, <sup>1</sup>Quay University, Port Ellen, UK</p>",
            ["Ada Quill", "Mei Lin"],
        ),
    ],
)
def test_the_authors_of_a_paper_without_tags(byline, expected):
    assert paper(byline=byline).author == expected


@pytest.mark.parametrize(
    "others",
    [
        "<p>Academic Editor: Tom Reed</p>",
        "<p>Edited by Tom Reed and Mei Lin</p>",
        "<p>Translated by Tom Reed</p>",
        "<p>Written by Guest User</p>",
        "<p>Tom Reed (editor)</p>",
        "<dl><dt>Advisor<dd>Reed, Tom<dt>Committee Members<dd>Lin, Mei</dl>",
        "<table><tr><th>Session Chair<td>Tom Reed</table>",
        "<table><tr><th>Guide(s):<td>Reed, Tom</table>",
        "<p>Tom Reed (foreword by)</p>",
        "<p>Room 4, Chair(s): Tom Reed</p>",
        "<p>Scanned by Tom Reed</p>",
        "<table><tr><td>Refereed by<td>Prof. Dr. Tom Reed</table>",
        "<p>Reed, Tom (1951-....). Directeur de thèse</p>",
    ],
)
def test_editors_and_advisers_do_not_stand_in_for_missing_authors(others):
    assert paper(byline=others).author == []


@pytest.mark.parametrize("entry", ["<li>{}<sup>1</sup>,", "<li><a href=/people>{}</a>"])
def test_a_long_list_of_authors_is_read_to_its_end(entry):
    people = [f"{given} {family}" for given in ("Ada", "Tomas", "Hilda", "Owen") for family in FAMILIES]
    sections = "".join(f"<h3>Part {number}</h3><p>{PARAGRAPHS[number % 3]}</p>" for number in range(30))
    head = f"<h1>{TITLE}</h1><ul>{''.join(map(entry.format, people))}</ul><h2>Abstract</h2><p>{ABSTRACT}</p>"
    assert extract(f"<html><body>{MENU}{head}<div>{sections}</div>{FOOT}").author == people


@pytest.mark.parametrize(
    "line",
    [
        "Submissions open for Volume 5. Last date: 30th April 2025",
        "Abstract deadline was 1 March 2019.",
        "Page generated 2024-09-17 11:02:45",
        "J.D. Candidate, Class of 2026",
        "Review no. 1902",
        "Fecha límite: 3 de mayo de 2025",
    ],
)
def test_the_dates_of_other_things_do_not_stand_in_for_a_missing_one(line):
    assert paper(dated=f"<p>{line}</p>").date is None


@pytest.mark.parametrize("lead", ["Dune Today", "J.D. Candidate |", "Deadlines |", "Call closes soon. Published"])
def test_such_a_word_in_another_item_takes_no_date_away(lead):
    assert paper(dated=f"<p>{lead} 4 March 2021</p>").date == "2021-03-04"


def test_a_paper_that_waited_for_its_issue_has_the_day_of_its_publication():
    dated = "<p>Published in: Dune Letters (Volume: 45, Issue: 10, Oct. 1 2019)<p>Date of Publication: 26 March 2018"
    assert paper(dated=dated).date == "2018-03-26"


def test_a_date_is_found_where_only_a_style_parts_it_from_a_number():
    assert paper(dated="<div><span>March 4, 2021</span><span>2741 views</span></div>").date == "2021-03-04"


SPANISH = "Resumen: Los bancos de semillas de las dunas son una fuente para la restauración y se conservan en el suelo."


@pytest.mark.parametrize(
    "abstract",
    [
        f"<span>{ABSTRACT[:120]}... <a href=#>more</a></span><span class=rest>{ABSTRACT}</span>",
        f"<span>{ABSTRACT}</span><span class=dots>…</span>",
        f"{ABSTRACT} {SPANISH}",
        f"&lt;jats:p&gt;{ABSTRACT}&lt;/jats:p&gt;",
        f"{ABSTRACT} DOI: https://doi.org/10.5555/dune.4 Dune Notes Vol. 3(2) 2021 pp. 1-9",
        ABSTRACT.replace(". ", ".… <a href=#>Read more</a><span hidden>", 1) + "</span>",
    ],
)
def test_an_abstract_is_read_without_its_teaser_and_its_translation(abstract):
    assert paper(abstract=abstract).abstract == ABSTRACT


@pytest.mark.parametrize("line_end", ["<br>", "</p><p>"])
def test_an_abstract_that_was_pasted_from_a_pdf_is_one_paragraph(line_end):
    assert paper(abstract=line_end.join(textwrap.wrap(ABSTRACT, 84))).abstract == ABSTRACT


def test_a_ukrainian_title_chooses_the_ukrainian_abstract():
    ukrainian = "Розглянуто стан насіннєвих банків дюн, які є джерелом для відновлення та зберігаються у ґрунті. "
    ukrainian += "Визначено, що насіння одинадцяти видів зберігає схожість на глибині понад пів метра."
    russian = "Рассмотрено состояние семенных банков дюн, которые служат для восстановления и хранятся в почве. "
    russian += "Установлено, что семена одиннадцати видов сохраняют всхожесть на глубине более полуметра."
    abstract = f"{russian}</p><h3>Анотація</h3><p>{ukrainian}"
    assert paper(title="<h2>Насіннєві банки прибережних дюн</h2>", abstract=abstract).abstract == ukrainian


def test_a_title_that_stands_only_in_the_record_s_citation():
    cited = f"<h1>Quill, Ada; Lin, Mei (2021): {TITLE}. Dune Data, https://doi.org/10.5555/dune.4581</h1>"
    assert extract(f"<html><body>{MENU}{cited}<div>Abstract:</div><div>{ABSTRACT}</div>{FOOT}").title == TITLE


def entries(form):
    titles = [
        TITLE,
        "Salt Wedges of a Tidal River",
        "Waxcaps of Old Churchyards",
        "Moulds of a Cheese Cave",
        "Eelgrass",
    ]
    return "".join(form.format(n=n, title=title, first=10 * n + 1, last=10 * n + 9) for n, title in enumerate(titles))


@pytest.mark.parametrize(
    "content",
    [
        "<h1>Vol. 4 No. 1 (2017)</h1><p>Published: 2017-03-01</p>"
        + entries('<div><h3><a href="/{n}">{title}</a></h3><div>Ada Quill, Mei Lin</div>{first}-{last}</div>'),
        "<h1>9th European Symposium on Coastal Sediments</h1><h2>Accepted papers</h2>"
        + entries('<p><a href="/{n}">{title}</a><br><i>Tomas Verhoef, Mei Lin</i> [<a href="/{n}.pdf">pdf</a>]</p>'),
        f"<h1>Journal of Dune Research</h1><p>The journal publishes peer-reviewed research. {PARAGRAPHS[0]}</p>"
        "<h2>Latest articles</h2>" + entries('<div><a href="/{n}">{title}</a><p>Ada Quill</p></div>'),
        "<h1>Volume 3, Issue 2</h1>"
        + entries('<h3><a href="/{n}">{title}</a></h3><p>Ada Quill, Mei Lin</p><p>Abstract: ' + ABSTRACT),
        "<h2>Department of Geography: collection home page</h2><table><tr><th>Issue Date<th>Title<th>Author(s)"
        + entries('<tr><td>201{n}<td><a href="/{n}">{title}</a><td>Quill, Ada') + "</table>",
    ],
)  # fmt: skip
def test_a_small_site_s_listings_are_no_articles(content):
    assert extract(f"<html><body>{MENU}{content}{FOOT}").status == "not_article"


def test_an_essay_without_an_abstract_raises_no_doubt_about_one():
    essay = "".join(f"<h3>Part {number}</h3><p>{number}. {PARAGRAPHS[number % 3]}</p>" for number in range(40))
    head = f"<h1>{TITLE}</h1>{BYLINE}<p>Published 4 March 2021</p><p>DOI: 10.5555/dune.14</p>"
    article = extract(f'<meta name="citation_journal_title" content="Dunes">{MENU}{head}<h3>Introduction</h3>{essay}')
    assert (article.abstract, article.doubts) == (None, [])


def test_a_law_review_s_abstract_of_several_paragraphs_stays_whole():
    paragraphs = [ABSTRACT, *PARAGRAPHS]
    head = f"<h1>Dune Law Review</h1>{MENU}<h2>{TITLE}</h2><p>By Ada Quill</p><p>Volume 94, Issue 1, October 2025</p>"
    article = extract(f"{head}<div><p>{'<p>'.join(paragraphs)}</div><a href=/a.pdf>Continue reading the PDF</a>{FOOT}")
    assert (article.abstract, article.body) == ("\n\n".join(paragraphs), None)


def test_doubts_name_what_is_missing():
    whole = extract(f"<html><body>{PAGES['a working paper'][0]}")
    undated = extract(f"<h1>{TITLE}</h1><p class=authors>{', '.join(AUTHORS)}</p><h2>Abstract</h2><p>{ABSTRACT}</p>")
    assert "date: missing" not in whole.doubts
    assert undated.doubts == ["date: missing"]
