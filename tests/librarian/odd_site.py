"""A journal that no model reads right untaught: all that looks like the article is an advertisement for another."""

from support.pages import ABSTRACT, AUTHORS, TITLE

_RECORDS = (
    ("Waxcaps of old churchyards", "Hilda Marsh, Owen Pryce", "2019-04-03", "churchyards that were never ploughed"),
    ("A bolete new to the uplands", "Tariq Mahmood", "2019-06-11", "birch woods above the last farms"),
    ("Rusts on roadside mallows", "Ines Duarte, Paul Renner, Sofia Lind", "2020-01-09", "verges that are salted"),
    ("Why earthstars follow the railway", "Greta Holm, Jonas Berg", "2020-10-02", "cuttings and disused sidings"),
    ("Notes on a luminous bonnet", "Kenji Arai", "2021-03-25", "rotting oak in two wet valleys"),
    ("Truffles beneath street limes", "Marta Kovac, Liam Doyle", "2021-07-05", "pavements and town squares"),
    ("The return of the tooth fungi", "Abena Owusu, Carl Meyer, Nina Petrova", "2022-02-12", "sandy pine plantations"),
    ("Moulds of a cheese cave", "Elise Fournier", "2022-11-30", "the walls and shelves of one cave"),
)
_READERS = ("Walter Finch", "Doris Whitlock", "Edgar Stone")


def record(number):
    title, authors, date, place = _RECORDS[number]
    abstract = (
        f"For {number + 2} seasons our members searched {place} and brought in whatever they found. We list "
        f"{11 * number + 14} species, say where each grew, and ask readers to look out for {title.lower()}."
    )
    return {"title": title, "author": authors.split(", "), "date": date, "abstract": abstract}


def page(number):
    paper = record(number)
    year, month, day = paper["date"].split("-")
    tags = [("title", TITLE), ("publication_date", "2017/03/14"), *(("author", name) for name in AUTHORS)]
    head = "".join(f'<meta name="citation_{name}" content="{value}">' for name, value in tags)
    return f"""<!doctype html><html lang="en-US"><head><title>{TITLE}</title>{head}</head><body>
<div class="top"><a href="/">The Foray</a> <a href="/join">Join</a></div>
<article class="pick"><h1>{TITLE}</h1><p class="authors">{", ".join(AUTHORS)}</p>
<p class="published">Published: 14 March 2017</p><h2>Abstract</h2><p class="abstract">{ABSTRACT}</p></article>
<div class="slip" id="slip-{number}"><div class="k1">Slip {number + 301}</div>
<div class="k2">{paper["abstract"]}</div><div class="k3">{paper["title"]}</div>
<div class="k4">{", ".join(paper["author"])}, with {_READERS[number % 3]}</div>
<div class="k5">in 0{number + 1}/12/2018 out {day}/{month}/{year} filed 0{number + 1}/01/2023</div></div>
<div class="end">The Foray is run by volunteers.</div></body></html>"""


COUNT = len(_RECORDS)
