"""Each author's given and family name, affiliations and ORCID."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any

from scrapy_webextract.core.article import AuthorDetails
from scrapy_webextract.core.metadata import Metadata, clean, texts
from scrapy_webextract.core.text import UNSPACED
from scrapy_webextract.core.text.identifiers import find_orcid
from scrapy_webextract.core.text.names import bare_word, is_group, name_key, name_parts, same_person
from scrapy_webextract.core.text.words import words

if TYPE_CHECKING:
    from nameparser import Parser

_NAME_TAGS = ("citation_author", "bepress_citation_author")
_AFFILIATION_TAGS = (
    "citation_author_institution",
    "citation_author_affiliation",
    "bepress_citation_author_institution",
)
_UNSPACED = re.compile(f"[{UNSPACED}\uac00-\ud7af]")
_SHORT_HAN = re.compile("[\u4e00-\u9fff]{2,3}")
_PUNCTUATED = re.compile(r'[,(“"]')
_SUFFIXES = words("names", "generations")
_PARTICLES = words("names", "particles")
_MOST_NAMESAKES = 20
_LONGEST_NAME = 120


@dataclass
class Person:
    """An author as metadata describes them."""

    name: str
    family: str = ""
    affiliations: list[str] = field(default_factory=list)
    orcid: str | None = None


def describe_authors(names: list[str], metadata: Metadata, language: str, in_scripts: bool) -> list[AuthorDetails]:
    sources = [_tagged(metadata), _from_json(metadata.resolved(metadata.work.get("author")), metadata)]
    if in_scripts:
        sources.append(
            _from_json(next((v for v in metadata.inline.values("authors") if isinstance(v, list)), []), metadata)
        )
    details = [AuthorDetails(name=name, given=None, family=None, affiliations=[], orcid=None) for name in names]
    families = [""] * len(names)
    for people in sources:
        for position, person in _matched(names, people):
            author = details[position]
            author["affiliations"] = author["affiliations"] or list(dict.fromkeys(person.affiliations))
            author["orcid"] = author["orcid"] or person.orcid
            families[position] = families[position] or person.family
    for author, family in zip(details, families, strict=True):
        author["given"], author["family"] = split_name(author["name"], family, language)
    return details


def split_name(name: str, stated_family: str = "", language: str = "") -> tuple[str | None, str | None]:
    """Given names, middle ones included, and family name. The page knows a double family name best."""
    if len(name) > _LONGEST_NAME or is_group(name):
        return None, None
    if stated_family and name.endswith(" " + stated_family):
        return name.removesuffix(stated_family).strip(), stated_family
    if language == "zh" and _SHORT_HAN.fullmatch(name) and name[:2] not in words("citation", "two_character_families"):
        return name[1:], name[0]
    parts = name.split()
    # Most names need no parser, which costs more than the rest of a news story's citation.
    if parts and not (_UNSPACED.search(name) or _PUNCTUATED.search(name) or bare_word(parts[-1]) in _SUFFIXES):
        last = (
            len(parts) - 1 - (len(parts) > 2 and len(parts[-1].rstrip(".")) == 1)
        )  # a second family name cut to its initial
        start = next((at for at, part in enumerate(parts[1:last], 1) if part.lower() in _PARTICLES), last)
        return " ".join(parts[:start]) or None, " ".join(parts[start:])
    parsed = _parser(language == "zh").parse(name)
    given = " ".join(filter(None, (parsed.title, parsed.given, parsed.middle)))
    return (given or None, parsed.family) if parsed.family else (None, name)


@cache
def _parser(is_chinese: bool) -> "Parser":
    """Only a page's language tells a Chinese name from a Japanese one."""
    from nameparser import Parser, locales, parser_for  # slow to import

    return parser_for(locales.ZH) if is_chinese else Parser()


def _tagged(metadata: Metadata) -> list[Person]:
    people: list[Person] = []
    for name, content in metadata.pairs:
        if name in _NAME_TAGS:
            family, comma, _ = (written := clean(content)).partition(",")
            people.append(Person(written, family.strip() if comma else ""))
        elif people and name in _AFFILIATION_TAGS and (affiliation := clean(content).strip(" ,;")):
            people[-1].affiliations.append(re.sub(r"^(?:\d{1,2}|[a-z]) ?(?=[A-Z][a-z])", "", affiliation))
        elif people and name == "citation_author_orcid":
            people[-1].orcid = find_orcid(content)
    # Institutions that all follow the last author are the whole paper's, in no known order.
    if len(people) > 2 and len(people[-1].affiliations) > 1 and not any(person.affiliations for person in people[:-1]):
        people[-1].affiliations = []
    return people


def _from_json(authors: list[Any], metadata: Metadata) -> list[Person]:
    people = []
    for author in authors:
        if isinstance(author, dict) and (names := texts(author)):
            employers = metadata.resolved(author.get("affiliation") or author.get("affiliations"))
            addresses = [one.get("address") for one in employers if isinstance(one, dict)]
            links = texts([author.get(key) for key in ("orcid", "sameAs", "@id", "url", "identifier")])
            family = texts(author.get("familyName") or author.get("lastName"))
            orcid = next(filter(None, map(find_orcid, links)), None)
            people.append(Person(names[0], "".join(family[:1]), texts(addresses) or texts(employers), orcid))
    return people


def _matched(names: list[str], people: list[Person]) -> Iterator[tuple[int, Person]]:
    """Each person goes to one name, so that namesakes keep their order."""
    if len(names) == len(people) and all(map(same_person, names, (person.name for person in people))):
        yield from enumerate(people)
        return
    by_word: dict[str, list[int]] = {}
    for position, person in enumerate(people):
        for word in {name_key(person.name), *name_parts(person.name)}:
            by_word.setdefault(word, []).append(position)
    taken: set[int] = set()
    for position, name in enumerate(names if people else ()):
        namesakes = (
            at for word in (name_key(name), *name_parts(name)[-1:]) for at in by_word.get(word, [])[:_MOST_NAMESAKES]
        )
        for at in (position, *namesakes):
            if at < len(people) and at not in taken and same_person(name, people[at].name):
                taken.add(at)
                yield position, people[at]
                break
