"""Each author's given and family name, affiliations and ORCID."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from scrapy_webextract.core.article import AuthorDetails
from scrapy_webextract.core.metadata import Metadata, clean, texts
from scrapy_webextract.core.metadata.names import AFFILIATION_TAGS, AUTHOR_TAG, ORCID_TAG
from scrapy_webextract.core.text.identifiers import find_orcid
from scrapy_webextract.core.text.names import name_key, name_parts, same_person, split_name

_MOST_NAMESAKES = 20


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


def _tagged(metadata: Metadata) -> list[Person]:
    people: list[Person] = []
    for name, content in metadata.pairs:
        if name == AUTHOR_TAG:
            family, comma, _ = (written := clean(content)).partition(",")
            people.append(Person(written, family.strip() if comma else ""))
        elif people and name in AFFILIATION_TAGS and (affiliation := clean(content).strip(" ,;")):
            people[-1].affiliations.append(re.sub(r"^(?:\d{1,2}|[a-z]) ?(?=[A-Z][a-z])", "", affiliation))
        elif people and name == ORCID_TAG:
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
