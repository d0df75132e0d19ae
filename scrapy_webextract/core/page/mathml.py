"""MathML as TeX."""

import re
from html import escape
from typing import Any, Final

from scrapy_webextract.core.page.elements import ELEMENTS, text_of
from scrapy_webextract.core.text import plain

_TOKENS: Final = ("mi", "mn", "mo", "mtext", "ms")
_UNREAD: Final = ("annotation", "annotation-xml", "script", "style")
_ATTRIBUTES: Final = ("mathvariant", "open", "close", "separators", "linethickness", "notation", "accent", "bevelled")
_FUNCTIONS: Final = (
    "sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan exp log ln lg lim max min sup inf det arg"
)
_DEEPEST: Final = 60
_WORDS: Final = "\ue000{}\ue001"  # stands in for text, whose spaces and signs the converter would spoil


def mathml_as_tex(math: Any) -> str:
    """Empty if the markup is broken."""
    from mathml_to_latex.converter import MathMLToLaTeX  # seldom needed

    words: list[str] = []
    try:
        tex: str = MathMLToLaTeX().convert(_as_xml(math, words, 0))
    except Exception:  # the converter has an error of its own for each kind of broken markup
        return ""
    tex = re.sub("\ue000(\\d+)\ue001", lambda found: words[int(found[1])], tex)
    # The converter pairs each lone bracket with an empty one.
    tex = re.sub(r"\\left([(\[|])\\right\.|\\left\.\\right([)\]|])", lambda found: found[1] or found[2], tex)
    tex = re.sub(r"\\(left|right)([{}])", r"\\\1\\\2", tex)
    return plain(tex)


def _as_xml(element: Any, words: list[str], depth: int) -> str:
    """Well-formed and without prefixes, whatever the HTML parser made of it."""
    tag = element.tag.rpartition(":")[2]
    if depth > _DEEPEST:
        raise ValueError("the formula is nested too deep")
    if tag in _UNREAD:
        return ""
    if tag in _TOKENS:
        inner = re.sub("[\ue000\ue001]", "", text_of(element))
        if word := _as_word(tag, inner):
            words.append(word)
            return f"<mn>{_WORDS.format(len(words) - 1)}</mn>"
        inner = escape(plain(inner))
    else:
        inner = "".join([_as_xml(child, words, depth + 1) for child in element.children if isinstance(child, ELEMENTS)])
    if tag in ("mspace", "none", "mprescripts") and inner:  # read as HTML, it took in the elements after it
        return f"<{tag}/>{inner}"
    if tag == "mtable" and inner.count("<mtd") == 1:
        return f"<mrow>{inner}</mrow>"
    if tag == "mtable":  # the converter writes only the rows
        words += ["\\begin{matrix}", "\\end{matrix}"]
        opening, closing = [f"<mn>{_WORDS.format(len(words) - back)}</mn>" for back in (2, 1)]
        return f"<mrow>{opening}<mtable>{inner}</mtable>{closing}</mrow>"
    tag = "mtr" if tag == "mlabeledtr" else tag if tag.isascii() and tag.isalpha() else "mrow"
    values = [(name, element.attr(name)) for name in _ATTRIBUTES]
    attributes = "".join([f' {name}="{escape(plain(value))}"' for name, value in values if value is not None])
    return f"<{tag}{attributes}>{inner}</{tag}>"


def _as_word(tag: str, written: str) -> str:
    text = plain(written)
    if text in _FUNCTIONS.split():
        return f"\\{text} "
    if text in ("%", "#", "&", "_", "$"):
        return f"\\{text}"
    if not text or not (tag in ("mtext", "ms") or (len(text) > 1 and text.isalpha())):
        return ""
    text = re.sub(r"[%#&_${}]", r"\\\g<0>", re.sub(r"[\s\\]+", " ", written))
    return f"\\text{{{text}}}" if tag in ("mtext", "ms") else f"\\mathrm{{{text.strip()}}}"
