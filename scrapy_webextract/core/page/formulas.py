"""Formulas, which a page may hold as glyphs, as MathML, as TeX and as a picture at once."""

import re
import unicodedata
from functools import lru_cache
from typing import Any, Final

from scrapy_webextract.core.page.elements import ELEMENTS, TEXTS, CapturedElement, text_of
from scrapy_webextract.core.page.model import CODE, FORMULA, HIDDEN, PRE, Node, Run
from scrapy_webextract.core.page.notation import grouped, marked
from scrapy_webextract.core.page.tex import as_running_text, find_tex, may_hold_tex, reads_as_tex, trimmed
from scrapy_webextract.core.text import plain, squeezed
from scrapy_webextract.core.text.scripts import LazyPattern

# The forms in which a formula comes. Different ones with nothing between them are one formula.
_PREVIEW: Final = 1
_TYPESET: Final = 2
_MATHML: Final = 4
_SCRIPT: Final = 8
_TEX: Final = 16
_PICTURE: Final = 32
_UNWRITTEN: Final = "\u2063"  # holds a picture's place among the runs; a block's text drops it
_SEPARATORS: Final = {"msup": "^", "msub": "_", "mfrac": "/", "msubsup": "_^", "munderover": "_^", "munder": "_"}
_UNREAD: Final = ("annotation-xml", "script", "style", "mphantom")
_TEX_ATTRIBUTES: Final = ("alttext", "data-tex", "data-latex")
_NAMES_A_FORMULA: Final = re.compile(
    r"latex|equation|formula(?![a-z])|math(?!jax|s|ema)|inline-?graphic|(?<![a-z])(?:tex|eqn?)(?![a-z])", re.I
)
_WORD: Final = LazyPattern(r"(?<![\\a-zA-Z])[a-zA-Z][a-z]{3}|[\u0400-\u1fff\u3000-\ud7ff]|^urn:|\.(?:gif|png|svg)$")
_NEAR: Final = 4  # runs
_LONGEST_STAND_IN: Final = 40
_LONGEST_PICTURE_ALT: Final = 5000


class Formula(CapturedElement):
    """The element of a formula's node."""

    __slots__ = ("forms", "glyphs", "is_display", "linear", "mathml", "picture", "tex")

    def __init__(self, form: int, tex: str = "") -> None:
        super().__init__("math", {})
        self.forms = form
        self.tex, self.is_display = trimmed(tex) if tex else ("", False)
        self.mathml: Any = None  # the element
        self.linear = ""  # the MathML as text
        self.glyphs = ""
        self.picture: Node | None = None

    def absorb(self, other: "Formula") -> None:
        self.forms |= other.forms
        self.tex = other.tex or self.tex
        self.is_display = self.is_display or other.is_display
        if other.linear:
            self.mathml, self.linear = other.mathml, other.linear
        self.glyphs = other.glyphs or self.glyphs
        self.picture = self.picture or other.picture

    def run(self, parent: Node) -> Run:
        """Its node is not among the page's, and answers to its parent's index."""
        node = Node("math", self, "", parent, parent.index, parent.depth + 1, parent.within | FORMULA)
        node.inline_in = parent.holder
        return self.linear or as_running_text(self.tex) or self.glyphs or _UNWRITTEN, node


def formula_of(node: Node) -> Formula | None:
    element = node.element
    return element if isinstance(element, Formula) else None


def read_script(kind: str, source: str) -> Formula:
    formula = Formula(_SCRIPT, source.replace("<![CDATA[", "").replace("]]>", ""))
    formula.is_display = "display" in kind
    return formula


def read_picture(image: Node) -> Formula | None:
    """A picture is a formula if its `alt` is TeX, or if it or what holds it is named so."""
    alt, around = image.get("alt").strip(), image.parent.classes if image.parent else ""
    is_tex = len(alt) < _LONGEST_PICTURE_ALT and "\\" in alt and ":\\" not in alt and reads_as_tex(alt)
    if is_tex and not _WORD().search(re.sub(r"\{[^{}]*\}", "", alt)):
        formula = Formula(_PICTURE, alt)
    elif _names_a_formula(image.classes, around) or _is_drawn_from_tex(image.get("src")):
        formula = Formula(_PICTURE, alt if is_tex or not _WORD().search(alt) else "")
    elif image.classes == "inline":
        formula = Formula(_PICTURE)
    else:
        return None
    formula.picture = image
    return formula


@lru_cache(maxsize=1024)
def _names_a_formula(own: str, around: str) -> bool:
    return _NAMES_A_FORMULA.search(f"{own} {around}") is not None


def _is_drawn_from_tex(address: str) -> bool:
    return "tex=" in address or "latex?" in address


def read_element(element: Any, classes: str) -> Formula:
    """A MathML element, or what MathJax, KaTeX, MediaWiki or Pandoc made of a formula."""
    is_mathml = element.tag.endswith("math") and element.tag != "tex-math"
    formula = Formula(_MATHML if is_mathml else _PREVIEW if "Preview" in classes else _TYPESET)
    if "Error" not in classes:
        _read_sources(element, formula)
        if not (formula.linear or formula.tex):
            glyphs = _glyphs(element)
            if element.tag == "tex-math" or classes.startswith(("math ", "tex-math")) or may_hold_tex(glyphs):
                formula.absorb(Formula(0, text_of(element)))
            else:
                formula.glyphs = "" if glyphs.startswith("[Math") else glyphs
    formula.is_display |= "isplay" in classes or element.attr("display") in ("true", "block")
    return formula


def _read_sources(element: Any, formula: Formula) -> None:
    pending = [element]
    while pending:
        part = pending.pop()
        tag, get = part.tag, part.attr
        for name in _TEX_ATTRIBUTES:
            if not formula.tex and (tex := get(name)) and (reads_as_tex(tex) or not _WORD().search(tex)):
                formula.absorb(Formula(0, tex))
        if tag == "math" or tag.endswith(":math"):
            formula.mathml, formula.linear = part, _linear(part, formula)
            formula.is_display |= get("display") == "block"
        elif tag == "script" and "math/tex" in (get("type") or ""):
            formula.absorb(read_script(get("type"), part.text))
        elif tag == "img":
            formula.tex = formula.tex or trimmed(get("alt") or "")[0]
        elif get("aria-hidden") != "true" or part is element:
            pending += [child for child in part.children if isinstance(child, ELEMENTS)]


def _linear(math: Any, formula: Formula) -> str:
    """MathML as one line of text. Notes the TeX that it is annotated with."""
    open_tags: list[tuple[Any, str, list[str]]] = [(None, "", [])]
    pending: list[Any] = [math]
    while pending:
        part = pending.pop()
        if part is None:
            element, tag, terms = open_tags.pop()
            # Read as HTML, an empty element with a prefix takes in those after it.
            open_tags[-1][2].extend(terms if tag == "mspace" and terms else [_joined(element, tag, terms)])
        elif isinstance(part, TEXTS):
            text: str = part.data
            if not text.isspace():
                open_tags[-1][2].append(text if open_tags[-1][1] == "mtext" else text.strip())
        elif isinstance(part, ELEMENTS):
            tag = part.tag.rpartition(":")[2]
            if tag == "annotation":
                if not formula.tex and "tex" in (part.attr("encoding") or "").lower().replace("text", ""):
                    formula.tex = trimmed(part.text)[0]
            elif tag not in _UNREAD:
                open_tags.append((part, tag, []))
                pending += [None, *part.children[::-1]]
    return plain(open_tags[0][2][0])


def _joined(element: Any, tag: str, terms: list[str]) -> str:
    if tag in _SEPARATORS and terms:
        scripts = [marked(mark, term) for mark, term in zip(_SEPARATORS[tag], terms[1:], strict=False)]
        return (grouped(terms[0]) if tag == "mfrac" else terms[0]) + "".join(scripts)
    if tag == "msqrt":
        return "√" + grouped("".join(terms))
    if tag == "mroot" and len(terms) == 2:
        return grouped(terms[0]) + marked("^", "1/" + terms[1])
    if tag == "mfenced":
        opening, between, closing = [element.attr(name) for name in ("open", "separators", "close")]
        inner = ("," if between is None else between[:1]).join(terms)
        return f"{'(' if opening is None else opening}{inner}{')' if closing is None else closing}"
    return " " if tag == "mspace" else (" " if tag in ("mtable", "mtr") else "").join(terms)


def _glyphs(element: Any) -> str:
    """MathJax 3 draws a character by its code, in a class or an attribute."""
    glyphs, pending = [], [element]
    while pending:
        part = pending.pop()
        if isinstance(part, TEXTS):
            glyphs.append(part.data)
        elif isinstance(part, ELEMENTS) and part.tag not in _UNREAD:
            code = part.attr("data-c") or (part.attr("class") or "" if part.tag == "mjx-c" else "")
            if not part.children and (found := re.match(r"(?:mjx-c)?(1?[0-9A-F]{2,4})\b", code)):
                glyphs.append(unicodedata.normalize("NFKC", chr(int(found[1], 16))))
            pending += part.children[::-1]
    return plain("".join(glyphs))


def with_formulas(runs: list[Run]) -> list[Run]:
    """A block's runs, with the TeX in its text as formulas, and each formula once."""
    settled: list[Run] = []
    for text, node in runs:
        at = 0
        if formula := formula_of(node):
            _add(settled, formula, node.parent or node)
            continue
        if not node.within & (CODE | PRE) and may_hold_tex(text):
            for start, end in find_tex(text):
                settled += [(text[at:start], node)] if start > at else []
                _add(settled, Formula(_TEX, text[start:end]), node)
                at = end
        if at < len(text):
            settled.append((text[at:], node))
    return _spaced(settled)


def _spaced(runs: list[Run]) -> list[Run]:
    """A displayed formula has a line to itself, so the markup needs no spaces around it."""
    spaced: list[Run] = []
    for text, node in runs:
        if spaced and (node.within | spaced[-1][1].within) & FORMULA and text[:1] not in ".,;":
            formulas = [formula_of(node), formula_of(spaced[-1][1])]
            if any(formula and formula.is_display for formula in formulas):
                spaced.append((" ", node.holder))
        spaced.append((text, node))
    return spaced


def _add(runs: list[Run], formula: Formula, parent: Node) -> None:
    at = len(runs) - 1
    while at >= 0 and runs[at][0].isspace():
        at -= 1
    last = formula_of(runs[at][1]) if at >= 0 else None
    if last is None and formula.forms == _TEX and parent.within & HIDDEN:  # the source, behind a button that shows it
        for _, node in runs[-_NEAR:]:
            if (drawn := formula_of(node)) and not drawn.tex:
                drawn.absorb(formula)
                return
    if last and not (last.forms & (formula.forms | _SCRIPT) or formula.forms & _PREVIEW):
        last.absorb(formula)
        formula, parent = last, (runs[at][1].parent or parent) if parent.within & HIDDEN else parent
        del runs[at:]
    elif formula.linear and runs and runs[-1][1].inline_in and not runs[-1][0][-1:].isspace():
        parent = parent.holder if _drop_stand_in(runs, squeezed(formula.linear), parent) else parent
    runs.append(formula.run(parent))


def _drop_stand_in(runs: list[Run], letters: str, parent: Node) -> bool:
    """For browsers without MathML, a formula may be spelt out in HTML just before it."""
    before = ""
    for at in range(len(runs) - 1, max(-1, len(runs) - _LONGEST_STAND_IN), -1):
        text, node = runs[at]
        before = squeezed(text) + before
        if node is parent or node.inline_in is None or node.within & FORMULA or not letters.endswith(before):
            break
        if before and before == letters:
            del runs[at:]
            return True
    return False
