"""An invented site, and an invented work on it. All that templates read from them is HTML."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from html import escape, unescape

from scrapy_webextract.training.composing.calendars import DAY, MONTH, YEAR, written_date
from scrapy_webextract.training.composing.ledger import Ledger
from scrapy_webextract.training.composing.people import Person, invent_authors, invent_person
from scrapy_webextract.training.composing.writer import Labels, Writer, phrases

_LAST_DAY = date(2025, 12, 1)
_PRECISIONS = {"day": DAY, "month": MONTH, "year": YEAR}
_CONTAINERS = {"journal-article": "journals", "conference-paper": "meetings", "chapter": "books"}
_PUBLISHERS = {"thesis": "universities", "report": "institutes", "book": "presses", "chapter": "presses"}
_AUTHOR_COUNTS = {"thesis": "1", "web-article": "0 1 1 1 1 2", "book": "1 1 1 2 3"}
_STRUCTURED_SHARE, _LEAST_STRUCTURED = 0.15, 4  # sentences


@dataclass(frozen=True)
class Family:
    """A template, and the habits of its sites as its first comment gives them."""

    name: str
    host: str = "journal"  # or repository, meeting, institute, catalogue, lab, news, government, blog
    types: str = "journal-article"  # each list is parted by spaces; a repeated entry is likelier
    journals: str = "journals"  # the list in languages/ that names them
    languages: str = "en"
    dates: str = "day day day month year"
    tags: str = ""  # the vocabularies of macros/tags.html that the platform writes
    authors: str = "1 1 2 2 3 3 4 5 7"
    bilingual: float = 0.6  # of works that are not in English
    abstracts: float = 0.9
    since: int = 2002
    weight: float = 1
    layout_only: bool = False


class Site:
    def __init__(self, family: Family, writer: Writer, interface: Writer, english: Writer) -> None:
        self.family, self.writer, self.interface, self.english = family, writer, interface, english
        self.chance = chance = writer.chance
        self.say = Labels(interface)
        self.owner = escape(writer.phrase("universities"))
        self.name = escape(writer.phrase(f"{family.host}s")).replace("%s", self.owner)
        self.name_alt = escape(english.phrase("journals"))
        self.issn = "{}-{}".format(*chance.sample(range(1000, 3000), 2))
        self.date_style = chance.pick("long", "long", "long", "medium", "iso", "short")
        self.colour = f"hsl({chance.randrange(360)},{chance.randrange(25, 75)}%,{chance.randrange(18, 40)}%)"
        self.font = chance.pick("Arial,sans-serif", "Georgia,serif", "Verdana,sans-serif", "'Times New Roman',serif")
        self.width = chance.pick(960, 1040, 1140, 1200)

    def day(self, day: date, style: str | None = None, precision: int = DAY) -> str:
        return written_date(day, precision, style or self.date_style, self.interface.locale)

    def person(self) -> Person:
        return invent_person(self.writer)


class Work:
    """Its facts carry marks if it has a ledger: if it is the page's own work, and not one that the page lists."""

    def __init__(self, site: Site, ledger: Ledger | None = None) -> None:
        self._site, self._ledger, self._writer = site, ledger, site.writer
        self._chance = chance = site.chance
        family = site.family
        self.type = chance.choice(family.types.split())
        self._is_news = self.type == "web-article"
        is_bilingual = site.writer.language != "en" and not self._is_news and chance.maybe(family.bilingual)
        self._has_abstract = chance.maybe(family.abstracts)
        first_day = date(family.since, 1, 1)
        self._day = first_day + timedelta(chance.randrange((_LAST_DAY - first_day).days - 400))
        self._precision = _PRECISIONS[chance.choice(family.dates.split())]
        self._title = site.writer.title(self._is_news)
        self._title_alt = site.english.title() if is_bilingual else ""
        self.title, self.title_alt = self._mark("title", self._title), self._mark("title_alt", self._title_alt)
        self.number = chance.randrange(100, 99_999)
        doi = f"10.{chance.randrange(1000, 60_000)}/{''.join(chance.sample('jrsceatml', 4))}.{self.number}"
        self.doi = self._mark("doi", doi * (not self._is_news and chance.maybe(0.6)))
        self._number_it()

    def _mark(self, field: str, value: str, written: str | None = None) -> str:
        return self._ledger.mark(field, value, written) if self._ledger else escape(value and (written or value))

    def _number_it(self) -> None:
        maybe, below = self._chance.maybe, self._chance.randrange
        is_article = self.type == "journal-article"
        issue = self._chance.pick(*"1122334", str(below(5, 13)), str(below(13, 90)), "1-2" if maybe(0.3) else "1")
        self.volume = self._mark("volume", str(below(1, self._chance.pick(15, 40, 130))) * (is_article and maybe(0.93)))
        self.issue = self._mark("issue", issue * (is_article and (not self.volume or maybe(0.88))))
        first = below(1, self._chance.pick(120, 400, 2000))
        last, has_pages = first + below(3, 30), self.type in _CONTAINERS and maybe(0.85)
        self.pages = self._mark("pages", f"{first}-{last}" * has_pages, f"{first}{self._chance.pick(*'--–')}{last}")
        self.first_page = self._mark("pages", str(first) * has_pages)
        self.last_page = self._mark("last_page", str(last) * has_pages)

    @cached_property
    def journal(self) -> str:
        if self.type not in _CONTAINERS:
            return ""
        name = self._writer.phrase(_CONTAINERS[self.type].replace("journals", self._site.family.journals))
        return self._mark("journal", name.replace("YEAR", self.year))

    @cached_property
    def publisher(self) -> str:
        if self.type == "thesis" and self._site.family.host == "repository":
            return self._mark("publisher", unescape(self._site.owner))
        return self._mark("publisher", self._writer.phrase(_PUBLISHERS.get(self.type, "publishers")))

    @cached_property
    def genre(self) -> str:
        return self._site.interface.phrase(self.type)

    @cached_property
    def authors(self) -> list[Person]:
        count = int(self._chance.choice(_AUTHOR_COUNTS.get(self.type, self._site.family.authors).split()))
        is_anonymous = self._ledger and self.type != "thesis" and self._chance.maybe(0.03)
        group_share = {"report": 0.25, "dataset": 0.15, "thesis": 0, "web-article": 0}.get(self.type, 0.03)
        return invent_authors(self._writer, 0 if is_anonymous else count, self._ledger, group_share)

    def names(self, form: str = "name", joint: str = ", ", each: str = "%s", last: str | None = None) -> str:
        """The authors in one form. `each` wraps a name, and a # in it becomes an affiliation's number."""
        names = [
            each.replace("#", str(position % 2 + 1)).replace("%s", author.written(form))
            for position, author in enumerate(self.authors)
        ]
        return joint.join([*names[:-2], (last or joint).join(names[-2:])])

    @cached_property
    def keywords(self) -> list[str]:
        return [escape(term) for term in self._writer.some("term", self._chance.pick(2, 3, 4, 5, 6))]

    @cached_property
    def abstract_parts(self) -> list[tuple[str, str]]:
        """Paragraphs, each with its heading if the abstract is structured."""
        if not self._has_abstract:
            return []
        writer = self._writer
        sentences = writer.abstract(self._title)[: 1 if self._is_news else None]
        is_long = len(sentences) >= _LEAST_STRUCTURED and not {":", "："} & set("".join(sentences))
        headings = [""] * (self._chance.pick(1, 1, 1, 2, 3) if is_long else 1)
        if is_long and self._chance.maybe(_STRUCTURED_SHARE):
            headings = [f"{heading}:" for heading in phrases(writer.language)["parts"]]
        cuts = [len(sentences) * number // len(headings) for number in range(len(headings) + 1)]
        parts = [(one, writer.space.join(sentences[cuts[n] : cuts[n + 1]])) for n, one in enumerate(headings)]
        mark = self._mark("abstract", " ".join(" ".join(part).strip() for part in parts), " ").strip()
        return [(heading, mark + escape(text)) for heading, text in parts]

    @cached_property
    def abstract(self) -> str:
        return " ".join(" ".join(part).strip() for part in self.abstract_parts)

    @cached_property
    def abstract_alt(self) -> str:
        is_there = self._title_alt and self._has_abstract
        return self._mark("abstract_alt", " ".join(self._site.english.abstract(self._title_alt))) if is_there else ""

    @cached_property
    def sections(self) -> list[tuple[str, list[str]]]:
        """The full text: each section's heading, which may be empty, and its paragraphs."""
        writer, chance = self._writer, self._chance
        paragraphs = writer.paragraphs(chance.pick(3, 5, 8) if self._is_news else chance.pick(6, 9, 14), self._title)
        paragraphs = [one for one in paragraphs if escape(one[:60]) not in self.abstract] or writer.sentences(5)
        headings = [writer.phrase("introduction") * chance.maybe(0.8), *phrases(writer.language)["parts"][1:]]
        if chance.maybe(0.4):
            headings[1:3] = [f"{n}. {writer.phrase('Term')}" for n in chance.pick(("I", "II"), ("2", "3"))]
        if self._is_news or len(paragraphs) < len(headings):
            headings = [""]
        cuts = [len(paragraphs) * number // len(headings) for number in range(len(headings) + 1)]
        sections = [(heading, paragraphs[cuts[n] : cuts[n + 1]]) for n, heading in enumerate(headings)]
        lines = [line for heading, own in sections for line in (heading, *own) if line]
        mark = self._mark("body", "\n\n".join(lines), " ").strip()
        return [(escape(heading), [mark + escape(one) for one in own]) for heading, own in sections]

    def _dated(self, field: str, precision: int, written: str) -> str:
        """Only an article in a journal has two dates, its own and its issue's."""
        return self._mark(
            field if self.type == "journal-article" else "date", self._day.isoformat()[:precision], written
        )

    def date(self, style: str | None = None) -> str:
        return self._dated("date", self._precision, self._site.day(self._day, style, self._precision))

    @property
    def year(self) -> str:
        return self._dated("issue_date", YEAR, str(self._day.year))

    @property
    def month(self) -> str:
        """The issue's month and year, where the site knows the month."""
        precision = min(self._precision, MONTH)
        return self._dated("issue_date", precision, self._site.day(self._day, "long", precision))

    @property
    def posted(self) -> str:
        """The very day, which a content management system knows even if its page gives only the month."""
        return self._dated("date", DAY, self._day.isoformat())

    def padded(self, joint: str = "-") -> str:
        """A whole date, as a database fills up one that is less precise."""
        written = (self._day.isoformat()[: self._precision] + "-01-01")[:DAY]
        return self._dated("date", self._precision, written.replace("-", joint))

    def before(self, days: int, style: str | None = None) -> str:
        """A day of its history."""
        return self._site.day(self._day - timedelta(days + self.number % 29), style)

    def after(self, style: str | None = None) -> str:
        """A day on which it was deposited, changed or looked at."""
        later = self._day + timedelta(self._chance.randrange(370, 2000))
        return self._site.day(min(later, _LAST_DAY - timedelta(self.number % 20)), style)

    @property
    def upload_date(self) -> str:
        """What a careless site gives as the date of publication. Only another date on the page exposes it."""
        return self._mark("false_date", self.after("iso"))

    @property
    def numbering(self) -> str:
        say = self._site.say
        parts = (say[key] % value for key, value in (("volume_n", self.volume), ("issue_n", self.issue)) if value)
        return (", " if self.number % 2 and self._site.interface.space else " ").join(parts)
