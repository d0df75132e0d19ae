"""Journals that give their citation in ways of their own, beside numbers that are not theirs."""

import odd_site

# Volume, issue and pages. The first five, which are taught, share a volume with the panel on the current issue.
_NUMBERS = (
    ("12", "1", "1-9"), ("12", "1", "12-19"), ("12", "2", "101-112"), ("12", "3", "239-244"), ("12", "4", "301-312"),
    ("13", "2", "45-67"), ("9", "3-4", "7"), ("14", None, "1003-1010"),
)  # fmt: skip
_NAMES = ("Acta Fungorum", "J. Upland Mycol.", "Rusts, Smuts and Mildews")
JOURNAL = "Transactions of the Foray Society"


def _short(pages):
    return {"239-244": "239–44", "1003-1010": "1003–10"}.get(pages, pages.replace("-", "–"))


LINES = {
    "own words": lambda j, v, i, p: (
        f"<p class=c>Bundle {v}{f', leaf {i}' * bool(i)}, sides {_short(p)} of {j} (2019)</p>"
    ),
    "marks alone": lambda j, v, i, p: f"<p>Shelf 7 ~ {j} ~ 2019 *{v}{f' [{i}]' * bool(i)} @{p} ~ 4 plates</p>",
    "elements": lambda j, v, i, p: (
        f"<p><span class=q>{p}</span><span class=r>{i or ''}</span><span class=s>{v}</span><u>{j}</u></p>"
    ),
    "lines of their own": lambda j, v, i, p: "<dl>{}</dl>".format(
        "".join(f"<dt>{a}</dt><dd>{b}</dd>" for a, b in (("Leaf", i), ("Home", j), ("Bundle", v), ("Sides", p)) if b)
    ),
    "chinese": lambda j, v, i, p: f"<p>刊于〖{j}〗2019年{v}辑{f'{i}册' * bool(i)}{p}面</p>",
}


def record(number):
    return {"journal": _NAMES[number % 3], **dict(zip(("volume", "issue", "pages"), _NUMBERS[number], strict=True))}


def page(number, line="own words", head="", title="{}"):
    paper = odd_site.record(number)
    citation = LINES[line](*record(number).values()) if line else ""
    return f"""<!doctype html><html lang="en"><head><title>The Foray</title>{head}</head><body>
<div class="now"><p class="latest">Current issue: Vol. 12, No. 4</p></div>
<ul class="menu">{"".join(f'<li><a href="/{n}">Part {n}</a></li>' for n in range(30))}</ul>
<main><h1>{title.format(paper["title"], number)}</h1><p class="authors">{", ".join(paper["author"])}</p>
<p class="published">Published {paper["date"]}</p><div class="where">{citation}</div>
<h2>Abstract</h2><p class="abstract">{paper["abstract"]}</p><h2>References</h2>
<ol class="references"><li>Finch W. Lichens of walls. Acta Fungorum. 2001;12(1):1-9.</li></ol></main></body></html>"""
