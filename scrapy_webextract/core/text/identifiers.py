"""DOIs, ISSNs, ISBNs and ORCID iDs, as they stand in text and in addresses."""

import re
from collections.abc import Iterable
from typing import Final
from urllib.parse import unquote

from scrapy_webextract.core.text.words import table

# A suffix may hold any character. Those of scripts without spaces are left out, since text is glued to a DOI there.
DOI_PATTERN: Final = r"10\.[0-9]{4,9}(?:\.[0-9]{1,9}){0,3}(?:/|%2[Ff])[!#-~\u00c0-\u04ff\u1e00-\u1eff]{1,200}"
_DOI: Final = re.compile(rf"(?<![0-9])(?<![0-9]\.){DOI_PATTERN}")
_AS_TYPED: Final = str.maketrans("‐‑–−／", "----/", "\xad\u200b\u2060\ufeff")
_AFTER_DOI: Final = re.compile(
    r"[?&]\w{1,30}=|#\w\w|</|[,;|](?:https?:|doi:|10\.[0-9]{4,9}/)|\]\(|\[(?:[A-Z][a-z]{2}|[A-Z]{3})"
    r"|(?<=[0-9])(?:[A-Z][a-z]{3,}|PubMed|PMID|PMCID|ISSN)"
)
_OF_A_JOURNAL: Final = re.compile(r"/\(issn\)|/issn\.[0-9x-]+$|/[0-9]{4}-[0-9]{3}[0-9x]$", re.I)
_VIEW: Final = re.compile(rf"(?:[./](?:{'|'.join(table('citation')['views'])}))+/?$|/$", re.I)
_OPENING_BRACKETS: Final = {")": "(", "]": "[", ">": "<", "}": "{"}
_CLOSING_MARKS: Final = ".,;:|\"'”’。，；"

_ISSN: Final = re.compile(r"(?<![0-9-])([0-9]{4}) ?[-–‐‑－]? ?([0-9]{3}[0-9XxХх])(?![0-9-])")
_ISBN: Final = re.compile(r"(?<![0-9-])(?:97[89][-–‐‑ ]?)?(?:[0-9][-–‐‑ ]?){9}[0-9Xx](?![0-9])")
_ORCID: Final = re.compile(r"(?<![0-9-])(?:[0-9]{4}-){3}[0-9]{3}[0-9Xx](?![0-9])")


def find_doi(text: str) -> str | None:
    """The first DOI in a text, without the punctuation of the sentence around it. A whole journal's does not count."""
    if "10." not in text:
        return None
    if "%" in text:
        text = unquote(text)
    found = _DOI.search(text if text.isascii() else text.translate(_AS_TYPED))
    if found is None:
        return None
    doi = without_closing_marks(_AFTER_DOI.split(found[0], 1)[0])
    if doi.count("/") > 1:
        doi = doi.rstrip("/")
    return None if doi.endswith("/") or _OF_A_JOURNAL.search(doi) else doi


def doi_in_address(url: str | None) -> str | None:
    """The DOI in an address's path, without the name of the view that follows it."""
    doi = find_doi(re.split(r"[?#]|;\w+=", url or "")[0])
    return find_doi(_VIEW.sub("", doi)) if doi else None


def without_closing_marks(text: str) -> str:
    """Drops the sentence's punctuation, but not a bracket that the DOI or address itself opened."""
    unopened = {closing: text.count(closing) - text.count(opening) for closing, opening in _OPENING_BRACKETS.items()}
    end = len(text)
    while end and (text[end - 1] in _CLOSING_MARKS or unopened.get(text[end - 1], 0) > 0):
        end -= 1
        unopened[text[end]] = unopened.get(text[end], 0) - 1
    return text[:end]


def find_issns(values: Iterable[str]) -> list[str]:
    """Each once, as 1234-567X, if its check digit is right."""
    found = [_digits(first + second) for value in values for first, second in _ISSN.findall(value)]
    return [f"{issn[:4]}-{issn[4:]}" for issn in dict.fromkeys(found) if _checks_by_eleven(issn)]


def find_isbns(values: Iterable[str]) -> list[str]:
    """Each once, without hyphens, if its check digit is right."""
    found = [_digits(written) for value in values for written in _ISBN.findall(value)]
    return [isbn for isbn in dict.fromkeys(found) if (_checks_by_ten if len(isbn) == 13 else _checks_by_eleven)(isbn)]


def find_orcid(text: str) -> str | None:
    """The bare iD, if its check digit is right."""
    found = _ORCID.search(text)
    if found is None:
        return None
    orcid, total = found[0].upper(), 0
    for digit in orcid[:-1].replace("-", ""):
        total = (total + int(digit)) * 2
    return orcid if orcid[-1] == "0123456789X"[(12 - total % 11) % 11] else None


def _digits(written: str) -> str:
    return "".join([char if char.isdigit() else "X" for char in written if char.isalnum()])


def _checks_by_eleven(digits: str) -> bool:
    total = sum([(len(digits) - place) * "0123456789X".index(char) for place, char in enumerate(digits)])
    return total > 0 and total % 11 == 0


def _checks_by_ten(digits: str) -> bool:
    return digits.isdigit() and sum([int(char) * (1 + place % 2 * 2) for place, char in enumerate(digits)]) % 10 == 0
