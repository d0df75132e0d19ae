"""Invented people, and the forms in which pages print their names."""

import re
from dataclasses import dataclass
from html import escape

from faker.decode import unidecode

from scrapy_webextract.training.composing.ledger import Ledger
from scrapy_webextract.training.composing.writer import Writer, phrases

_FAMILY_FIRST = {"zh": "", "ko": "", "ja": " "}  # and what parts the two
_FORMS = {
    "name": "{given} {family}",
    "inverted": "{family}, {given}",
    "family_first": "{family} {given}",
    "capitals": "{given} {FAMILY}",
    "capitals_first": "{FAMILY} {given}",
    "abnt": "{FAMILY}, {given}",
    "initials": "{initials} {family}",
    "apa": "{family}, {initials}",
    "gost": "{family} {dotted}",
    "vancouver": "{family} {letters}",
}


@dataclass
class Person:
    """All that it gives is HTML. An author's name carries a mark."""

    given: str  # empty for a group or a single name
    family: str
    writer: Writer
    romanised: str = ""
    ledger: Ledger | None = None
    position: int = 0

    def __post_init__(self) -> None:
        chance = self.writer.chance
        self.affiliation = escape(self.writer.phrase("affiliations"))
        self.roman = escape(self.romanised or unidecode(f"{self.given} {self.family}").strip())
        self.email = f"{re.sub('[^a-z]', '', self.roman.lower())[:12]}@example.edu"
        self.orcid = "0000-0002-{}-{}".format(*chance.sample(range(1000, 10_000), 2))

    def __str__(self) -> str:
        return self.written("name")

    def written(self, form: str) -> str:
        name, written = self._forms(form)
        return self.ledger.mark(f"author {self.position}", name, written) if self.ledger else escape(written)

    def _forms(self, form: str) -> tuple[str, str]:
        """The name as far as this form tells it, and the form."""
        joint = _FAMILY_FIRST.get(self.writer.language)
        if not self.given:
            return self.family, self.family
        if joint is not None:
            name = self.family + joint + self.given
            return name, f"{self.family}, {self.given}" if joint and form == "inverted" else name
        letters = [part[0] for part in re.findall(r"\w+", self.given)]
        initials = " ".join(f"{letter}." for letter in letters)
        pattern = _FORMS[form]
        if self.writer.language == "fa":
            pattern = "{family}، {given}" if pattern.lower().startswith("{family}") else _FORMS["name"]
        written = pattern.format(
            given=self.given,
            family=self.family,
            FAMILY=self.family.upper(),
            initials=initials,
            dotted=initials.replace(" ", ""),
            letters="".join(letters),
        )
        return f"{self.given if 'given' in pattern else initials} {self.family}", written


def invent_person(writer: Writer) -> Person:
    chance, language = writer.chance, writer.language
    if language == "en" and writer.stock.names and chance.maybe(0.3):
        given, family = chance.choice(writer.stock.names).split(" ", 1)
        if " " not in family:
            return Person(given, family, writer)
    faker = chance.faker(writer.phrase("name_locales") if language == "en" else writer.locale)
    if faker.locales == ["ja_JP"]:
        (given, _, roman_given), (family, _, roman_family) = faker.first_name_pair(), faker.last_name_pair()
        if language == "ja":
            return Person(given, family, writer, f"{roman_given} {roman_family.upper()}")
        return Person(roman_given, roman_family, writer)
    sex = chance.pick("male", "female")
    first_name, last_name = getattr(faker, f"first_name_{sex}"), getattr(faker, f"last_name_{sex}")
    given, family = first_name(), last_name()
    if faker.locales[0] in ("zh_CN", "ko_KR"):
        if faker.locales == ["zh_CN"]:
            family = chance.choice(writer.chance.choice(phrases("zh")["families"]))
        roman_given, roman_family = (unidecode(part).replace(" ", "").title() for part in (given, family))
        if language == "en":
            return Person(roman_given, roman_family, writer)
        return Person(given, family, writer, f"{roman_family.upper()} {roman_given}")
    if language == "ru":
        given += " " + getattr(faker, f"middle_name_{sex}")()
    elif language in ("es", "pt") and chance.maybe(0.6):
        family, given = (f"{family} {last_name()}", given) if language == "es" else (last_name(), f"{given} {family}")
    elif language == "id" and chance.maybe(0.15):
        given, family = "", given
    elif language == "en" and chance.maybe(0.25):
        given += f" {chance.choice('ABCDEFGHJKLMPRSTW')}."
    return Person(given, family, writer)


def invent_authors(writer: Writer, count: int, ledger: Ledger | None, group_share: float) -> list[Person]:
    authors = list({str(person): person for person in (invent_person(writer) for _ in range(count))}.values())
    if authors and writer.chance.maybe(group_share):
        group = Person("", writer.phrase("groups"), writer)
        authors = [*authors, group] if authors[1:] and writer.chance.maybe() else [group]
    for position, author in enumerate(authors):
        author.ledger, author.position = ledger, position
    return authors
