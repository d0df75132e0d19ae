"""Superscripts, subscripts and formulas as plain text that keeps their meaning."""

import re
from collections.abc import Mapping

_RAISED = dict(zip("0123456789+-−–=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾", strict=True))
_LOWERED = dict(zip("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎", strict=True))
_ORDINAL = re.compile(r"st|nd|rd|th|[eè]m?e?s?|[eè]?re?s?|[oaºª]s?|TM|\W+", re.I)
_NUMBER_LIST = re.compile(r"\d[\d\s,–-]*")
_TYPESET = re.compile(r"(?:^|\s)(?:MathJax(?:_\w+)?|katex)(?:\s|$)")
_SEPARATORS = {"msup": "^", "msub": "_", "mfrac": "/", "msubsup": "_^", "munderover": "_^", "munder": "_"}


def scripted(text: str, raised: bool, after: str) -> str:
    """Text that is raised or lowered, given the character that it comes after."""
    core, table = text.strip(), _RAISED if raised else _LOWERED
    if all(char in table for char in core) or (raised and _NUMBER_LIST.fullmatch(core)):
        return "".join(table.get(char, char) for char in text)
    if after.isdigit() and not (core[0] == "[" or _ORDINAL.fullmatch(core)):
        return text.replace(core, ("^" if raised else "_") + _grouped(core))
    return text


def is_typeset(class_names: str) -> bool:
    """Whether an element is a formula as MathJax or KaTeX draws it."""
    return ("MathJax" in class_names or "katex" in class_names) and bool(_TYPESET.search(class_names))


def _grouped(term: str) -> str:
    return term if len(term) < 2 or term.isalnum() else f"({term})"


class FormulaReader:
    """Reads the elements of one formula, which may hold it as glyphs, as MathML and as TeX at once."""

    def __init__(self) -> None:
        self._open: list[tuple[str, list[str]]] = [("", [])]
        self._mathml = ""

    def start(self, tag: str, attrs: Mapping[str, str]) -> None:
        self._open.append((tag.rpartition(":")[2], []))

    def data(self, text: str) -> None:
        tag, terms = self._open[-1]
        if text.strip() and tag not in ("annotation", "script", "style"):
            terms.append(text if tag == "mtext" else text.strip())

    def end(self) -> None:
        tag, terms = self._open.pop()
        if tag in _SEPARATORS and terms:
            text = _grouped(terms[0]) if tag == "mfrac" else terms[0]
            for mark, term in zip(_SEPARATORS[tag], terms[1:], strict=False):
                table = _RAISED if mark == "^" else _LOWERED if mark == "_" else {}
                text += "".join(map(table.__getitem__, term)) if set(term) <= table.keys() else mark + _grouped(term)
        elif tag == "msqrt":
            text = "√" + _grouped("".join(terms))
        else:
            text = "" if tag == "annotation-xml" else (" " if tag in ("mtable", "mtr") else "").join(terms)
        if tag == "math":
            self._mathml = text
        self._open[-1][1].append(text)

    def result(self) -> tuple[str, str]:
        """The kind of the best form that was found, and its text."""
        return ("mathml", self._mathml) if self._mathml else ("glyphs", "".join(self._open[0][1]))
