"""The lists of authors that metadata claims."""

import re
from typing import Final

from scrapy_webextract.core.features.evidence import Evidence
from scrapy_webextract.core.features.genre import CITING
from scrapy_webextract.core.metadata import Claims
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.bylines import NOT_AUTHORS, split_names
from scrapy_webextract.core.text.names import is_group, is_institution, name_parts, same_person, usual_form
from scrapy_webextract.core.text.scripts import has_cjk
from scrapy_webextract.core.text.words import words

_SEVERAL: Final = re.compile(r"[,;&|/、，(]|\s(?:and|und|et|y|e|og|och|en|-|–)\s|^(?:by|von|par|por)\s", re.I)
CATALOGUED: Final = ("citation", "dc", "contributor", "bibtex", "coins")  # sources that give one name at a time
_GLUED_MARKS: Final = re.compile(r"(?<=[a-z]{2})(?:[1-9*],?){1,4}$")  # of affiliations, typed in with the name
_OF_A_SITE: Final = CITING["periodical repository"]
_MOST_TWINS: Final = 20


def claimed_lists(evidence: Evidence, is_paper: bool) -> Claims:
    claims = evidence.metadata.claims("author")
    if not claims and (scripted := evidence.metadata.scripted("author")):
        claims = {"script": scripted[0]}
    lists: Claims = {}
    for source, values in claims.items():
        names = [name for value in values for name in _names(value, source, len(values) > 1, evidence)]
        names = [name for name in names if not _is_of_the_site(name, is_paper and source not in CATALOGUED)]
        if names := distinct([(name, 0) for name in names if name_parts(name)], source == "citation"):
            lists[source] = names
    return lists


def distinct(names: list[tuple[str, int]], may_have_namesakes: bool = False) -> list[str]:
    """Each person once, of names with their blocks. Within one block, "J. Li" and "Jun Li" are two people.

    A name that comes again after others is a namesake's, unless the list itself comes again.
    """
    kept: list[str] = []
    by_word: dict[tuple[str, ...], list[tuple[str, int]]] = {}
    spellings: set[tuple[str, ...]] = set()
    has_namesakes = may_have_namesakes and 3 * len({name for name, _ in names}) >= 2 * len(names)
    for name, position in names:
        parts = name_parts(name)
        twins = by_word.setdefault(parts[-1:], [])
        if parts in spellings:
            if has_namesakes and name_parts(kept[-1]) != parts:
                kept.append(name)
        elif not any(block != position and _may_be(twin, name) for twin, block in twins[:_MOST_TWINS]):
            spellings.add(parts)
            twins.append((name, position))
            kept.append(name)
    return kept


def _may_be(known: str, name: str) -> bool:
    """A later mention may give the family name alone, or with the first initial alone."""
    is_shortened = len(parts := name_parts(name)) == 2 and parts[0] == name_parts(known)[0][0]
    return is_shortened or same_person(known, name) or (name.isascii() and " " not in name)


def is_periodical(name: str) -> bool:
    said = tokens(name)
    return len(said) > 1 and bool(CITING.within(said) & _OF_A_SITE)


def _is_of_the_site(name: str, is_publishing_system: bool) -> bool:
    """A publishing system names the account that posted a paper, which is often the journal's or its owner's."""
    if name.lower().startswith("www.") or name.lower() in words("cues", "by"):
        return True
    return is_publishing_system and (
        is_periodical(name) or is_institution(name) or (name.isascii() and " " not in name)
    )


def _names(value: str, source: str, is_one_of_several: bool, evidence: Evidence) -> list[str]:
    if "://" in value or (value.lower() == value.upper() and not any(char.isalpha() for char in value)):
        return []
    if source not in CATALOGUED and is_periodical(value):
        return [value]
    if source in CATALOGUED:
        value = _GLUED_MARKS.sub("", value)
        if ";" in value:
            return [usual_form(part.strip(", ")) for part in value.split(";") if part.strip(", ")]
        is_turned = value.count(",") == 1 and value.partition(",")[0].count(" ") < 2 + (source != "dc")
        if is_one_of_several or is_turned or is_group(value):
            return [usual_form(value.strip(", "))]
    if not (_SEVERAL.search(value) or has_cjk(value)):
        return [usual_form(value)]
    return [name.text for name in split_names(value, evidence.dates, evidence.language) if not name.label & NOT_AUTHORS]
