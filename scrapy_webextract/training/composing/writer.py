"""Words and texts in one language: the corpus's where it has them, else made from the patterns in languages/."""

import random
import re
import tomllib
from functools import cache
from pathlib import Path
from typing import TypeVar

from faker import Faker

from scrapy_webextract.training.composing.stock import Stock, Text

Choice = TypeVar("Choice")
_SLOT = re.compile(r"\{(\w+)\}")
_SENTENCE_END = re.compile(r"(?<=[a-z]{2}\.) (?=[A-Z])|(?<=。)(?=.)")
_ENOUGH_TEXTS = 20  # with fewer, the corpus's texts are used less often, lest they be learnt by heart
_MOST_FROM_CORPUS = 0.85
_BORROWED_TITLE_SHARE = 0.65  # the rest are shorter, as in law and the humanities
_OPENING_WORDS = 2


class Chance(random.Random):
    def pick(self, *choices: Choice) -> Choice:
        return self.choice(choices)

    def maybe(self, share: float = 0.5) -> bool:
        return self.random() < share

    def faker(self, locale: str) -> Faker:
        faker = _faker(locale)
        faker.seed_instance(self.getrandbits(32))
        return faker


@cache
def _faker(locale: str) -> Faker:
    return Faker(locale, use_weighting=False)


@cache
def phrases(language: str) -> dict[str, list[str]]:
    """A language's lists. English stands in for those that it lacks, as on a half-translated site."""
    lists = tomllib.loads((Path(__file__).parent / "languages" / f"{language}.toml").read_text(encoding="utf-8"))
    own = {key: [phrase.strip() for phrase in value.split("|")] for key, value in lists.items()}
    return own if language == "en" else phrases("en") | own


class Writer:
    """Gives plain text, not HTML."""

    def __init__(self, stock: Stock, chance: Chance) -> None:
        self.stock, self.chance, self.language = stock, chance, stock.language
        self.space = "" if self.language in ("zh", "ja") else " "
        self.locale = chance.choice(phrases(self.language)["locale"])
        self._used: dict[str, Text] = {}  # by title

    def phrase(self, key: str) -> str:
        """One of a list, with each {slot} filled from the list of that name."""
        if key == "number":
            return str(self.chance.randrange(2, 98))
        if key == "surname":
            return self.chance.faker(self.locale).last_name()
        if key == "Term":
            term = self.phrase("term")
            return term.title() if self.language in ("en", "tr", "id") else _capitalised(term)
        return self._filled(self.chance.choice(phrases(self.language)[key]))

    def some(self, key: str, count: int) -> list[str]:
        return list(dict.fromkeys(self.phrase(key) for _ in range(count)))

    def title(self, is_news: bool = False) -> str:
        text = self._borrowed(self.stock.prose if is_news else self.stock.papers)
        if text and (is_news or self.chance.maybe(_BORROWED_TITLE_SHARE)):
            return text.title
        return _capitalised(self.phrase("titles"))

    def sentences(self, count: int, title: str = "") -> list[str]:
        terms = [term for term in phrases(self.language)["term"] if term.lower() in title.lower()]
        return [self._sentence(terms) for _ in range(count)]

    def abstract(self, title: str) -> list[str]:
        """The sentences of one that suits the title."""
        own = self._used.get(title)
        text = own if own and own.abstract else self._borrowed(self.stock.papers)
        if not (text and text.abstract):
            return self.sentences(self.chance.randrange(3, 11), title)
        sentences = _SENTENCE_END.split(" ".join(text.abstract.split()))[: self.chance.pick(2, 4, 30, 30, 30)]
        return sentences if text is own else sentences + self.sentences(1, title)

    def paragraphs(self, count: int, title: str = "") -> list[str]:
        own = [text for text in self.stock.prose if text.title == title]
        papers = [text for text in self.stock.prose if text.abstract]
        text = own[0] if own else self._borrowed(papers if papers and self.chance.maybe(0.7) else self.stock.prose)
        if text:
            return list(dict.fromkeys(text.paragraphs))[:count]
        return [self.space.join(self.sentences(self.chance.randrange(3, 8), title)) for _ in range(count)]

    def _sentence(self, terms: list[str]) -> str:
        """Its middle is shuffled: with so few patterns, a page's passages could not be told apart otherwise."""
        pattern = self.chance.choice(phrases(self.language)["sentences"])
        if terms and self.chance.maybe():
            pattern = pattern.replace("{term}", self.chance.choice(terms), 1)
        words = re.findall(r"\S+" if self.space else r"[\d%]+|..?", self._filled(pattern))
        middle = words[_OPENING_WORDS:-1]
        self.chance.shuffle(middle)
        words[_OPENING_WORDS:-1] = middle
        return _capitalised(self.space.join(words))

    def _filled(self, pattern: str) -> str:
        return _SLOT.sub(lambda slot: self.phrase(slot[1]), pattern)

    def _borrowed(self, texts: list[Text]) -> Text | None:
        """None stands twice on a page."""
        share = 1 if self.language == "en" else min(len(texts) / _ENOUGH_TEXTS, _MOST_FROM_CORPUS)
        unused = [text for text in texts if text.title not in self._used]
        if not (unused and self.chance.maybe(share)):
            return None
        text = self.chance.choice(unused)
        self._used[text.title] = text
        return text


class Labels:
    """A site's interface: `say.abstract` in any wording, `say("published", "Issue Date")` in a platform's English."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._chosen: dict[str, str] = {}

    def __getitem__(self, key: str) -> str:
        if key not in self._chosen:
            self._chosen[key] = self._writer.phrase(key)
        return self._chosen[key]

    def __call__(self, key: str, english: str) -> str:
        is_translated = phrases(self._writer.language).get(key) is not phrases("en").get(key)
        return self[key] if is_translated else self._writer.chance.choice(english.split("|"))


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
