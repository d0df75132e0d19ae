"""Superscripts and subscripts as plain text that keeps their meaning."""

import re
from typing import Final

RAISED: Final = dict(zip("0123456789+-−–=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾", strict=True))
LOWERED: Final = dict(zip("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎", strict=True))
_ORDINAL: Final = re.compile(r"st|nd|rd|th|[eè]m?e?s?|[eè]?re?s?|[oaºª]s?|TM|\W+", re.I)
_NUMBER_LIST: Final = re.compile(r"\d[\d\s,–-]*")


def scripted(text: str, raised: bool, after: str) -> str:
    """Text that is raised or lowered, given the character that it comes after."""
    core, table = text.strip(), RAISED if raised else LOWERED
    if all(char in table for char in core) or (raised and _NUMBER_LIST.fullmatch(core)):
        return "".join([table.get(char, char) for char in text])
    if after.isdigit() and not (core[0] == "[" or _ORDINAL.fullmatch(core)):
        return text.replace(core, ("^" if raised else "_") + grouped(core))
    return text


def marked(mark: str, term: str) -> str:
    """A formula's term after `^`, `_` or `/`."""
    table = RAISED if mark == "^" else LOWERED if mark == "_" else {}
    return "".join([table[char] for char in term]) if set(term) <= table.keys() else mark + grouped(term)


def grouped(term: str) -> str:
    return term if len(term) < 2 or term.isalnum() else f"({term})"
