"""A site of unclosed tags, which lxml and an HTML5 parser nest differently."""

import odd_site
from articles import PARAGRAPHS
from support.pages import AUTHORS, TITLE

_OTHERS = (
    "Walter Finch",
    "Doris Whitlock",
    "Edgar Stone",
    "Mabel Rooke",
    "Cyril Hart",
    "Vera Lowe",
    "Ivor Nash",
    "Ada Pym",
)


def record(number):
    paper = odd_site.record(number)
    body = [f"{paragraph} So ran note {number}." for paragraph in PARAGRAPHS]
    return paper | {"body": "\n\n".join(body)}


def page(number):
    paper = record(number)
    year, month, day = paper["date"].split("-")
    body = "".join(f"<p class=t>{paragraph}" for paragraph in paper["body"].split("\n\n"))
    return f"""<title>{TITLE}</title><meta name=citation_title content="{TITLE}"><body bgcolor=white>
<center><font size=2><a href=/>The Foray</a> <a href=/join>Join</center>
<table width=100%><form action=/find><tr><td bgcolor=silver><input name=q><h1>{TITLE}</h1><p>By {", ".join(AUTHORS)}
<p>Published 14 March 2017</form>
<tr><td bgcolor=ivory><font face=Times><p><b><div align=right>{paper["title"]}</div></b>
<p align=center>Source: {_OTHERS[number]}. Photo by {_OTHERS[-number]}. Author: {", ".join(paper["author"])}
<p align=left>in 0{number + 1}/12/2018 out {day}/{month}/{year}
<p><i><blockquote>{paper["abstract"]}</blockquote></i>{body}
<p><table><td><font color=gray>The Foray is run by volunteers.</table></table>"""
