"""TeX in a page's text: finding it, trimming it, and reading it as plain text."""

import re
from functools import cache
from typing import Any, Final

from scrapy_webextract.core.page.notation import marked
from scrapy_webextract.core.text import plain
from scrapy_webextract.core.text.scripts import LazyPattern

# No part can run past the next opening of its kind, so that the search stays linear.
_DELIMITED: Final = LazyPattern(
    r"\\documentclass(?s:(?!\\documentclass).){1,6000}?\\end\{document\}"
    r"|\\begin\{((?:equation|align|eqnarray|gather|multline|displaymath)\*?)\}(?s:(?!\\begin\{\1\}).){1,6000}?\\end\{\1\}"
    r"|\\\((?s:(?!\\\().){1,2000}?\\\)|\\\[(?s:(?!(?<!\\)\\\[).){1,6000}?\\\]"
    r"|(?<![\\$])\$\$(?:[^$]|(?<=\\)\$){1,6000}\$\$(?!\$)|(?<![\\$])\$[^$]{1,500}(?<!\\)\$(?![\d$])"
)
_SIGNS: Final = LazyPattern(r"\\[a-zA-Z,%]|[\w)}]\^[\w{\\-]|\^\{|_\{|(?<![a-zA-Z])[a-zA-Z]_\w(?![a-zA-Z])")
_TERMS: Final = LazyPattern(r"(?:[a-zA-Zα-ωΑ-Ω]{1,3}(?![a-zA-Z])|[\d.]|[-+=<>/(),|'*\[\] ])+")
_WRAPPERS: Final = (("$$", "$$"), ("\\[", "\\]"), ("\\(", "\\)"), ("$", "$"))
_STYLES: Final = ("{\\displaystyle ", "{\\textstyle ")
_LONGEST_READ: Final = 1000  # characters of one formula; the reader is slow
_MOST_READ: Final = 200  # formulas in one text


def may_hold_tex(text: str) -> bool:
    return "\\" in text or ("$" in text and text.count("$") > 1)


def find_tex(text: str) -> list[tuple[int, int]]:
    """The spans of the formulas, with their delimiters. Prices and shell variables are none."""
    spans: list[tuple[int, int]] = []
    at = 0
    while found := _DELIMITED().search(text, at):
        if found[0][0] == "\\" or _is_between_dollars(found[0], text[found.end() : found.end() + 1]):
            spans.append(found.span())
            at = found.end()
        else:
            at = found.start() + 1
    return spans


def _is_between_dollars(written: str, after: str) -> bool:
    inner = written.strip("$")
    if written.startswith("$$"):
        return "=" in inner or reads_as_tex(inner) or bool(inner.strip() and _TERMS().fullmatch(inner))
    if reads_as_tex(inner):
        return "\\" in inner or inner == inner.strip()
    return (
        inner == inner.strip()
        and inner[-1] not in "-+=/(,|"
        and not after.isalpha()
        and bool(_TERMS().fullmatch(inner))
    )


def reads_as_tex(text: str) -> bool:
    return _SIGNS().search(text) is not None


def trimmed(written: str) -> tuple[str, bool]:
    """A formula on one line without preamble, comments or delimiters, and whether it was marked as displayed."""
    tex = written.rpartition("\\begin{document}")[2].partition("\\end{document}")[0].strip()
    is_display = "\\documentclass" not in written and tex.startswith(("$$", "\\[", "\\begin{"))
    for opening, closing in _WRAPPERS:
        if tex.startswith(opening) and tex.endswith(closing):
            tex = tex[len(opening) : -len(closing)]
            break
    if "%" in tex:
        tex = re.sub(r"(?<![\\\d])%.*\n|(?<!\\)%\n", " ", tex).replace("%]]>", "")
    tex = plain(tex)
    if tex.startswith(_STYLES) and tex.endswith("}"):
        tex = tex.partition(" ")[2][:-1]
    if (len(tex) - len(tex.rstrip("\\"))) % 2:  # what is left of a closing space
        tex = tex[:-1]
    return tex.strip(), is_display


def as_running_text(tex: str) -> str:
    """TeX stays between dollars, unless it reads the same without them."""
    return f"${tex}$" if "\\" in tex or "{" in tex else tex


def without_tex(text: str) -> str:
    """With each formula read as plain text."""
    if not may_hold_tex(text):
        return text
    parts, at = [], 0
    for start, end in find_tex(text)[:_MOST_READ]:
        parts += [text[at:start], _read(trimmed(text[start:end])[0])]
        at = end
    return "".join([*parts, text[at:]])


def _read(tex: str) -> str:
    if len(tex) > _LONGEST_READ:
        return as_running_text(tex)
    # Brackets of our own keep a script's extent, which the reader would drop with its braces.
    source = re.sub(r"([_^])\{((?:[^{}]|\{[^{}]*\})*)\}", r"\1⟦\2⟧", re.sub(r"(?<!\\)%", r"\\%", tex))
    try:
        text = plain(_reader().latex_to_text(f"${source}$"))
    except Exception:  # the reader fails in many ways on broken TeX
        return as_running_text(tex)
    text = re.sub(
        r"([_^])(?:⟦([^⟦⟧]*)⟧|(\d))", lambda found: marked(found[1], (found[2] or found[3] or "").strip()), text
    )
    return text.replace("⟦", "(").replace("⟧", ")").replace("^∘", "°") or tex.replace("\\", "")


@cache
def _reader() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text  # slow to import, and seldom needed

    return LatexNodes2Text()
