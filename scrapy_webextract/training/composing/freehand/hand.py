"""The habits of one page's imagined maker."""

from datetime import date, timedelta
from html import escape

from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.words import table
from scrapy_webextract.training.composing.calendars import DAY, written_date
from scrapy_webextract.training.composing.stock import Stock, Text
from scrapy_webextract.training.composing.writer import Chance, Writer, phrases

_ENOUGH_TEXTS = 15


class Hand:
    def __init__(self, stock: Stock, chance: Chance, is_journal: bool) -> None:
        self.stock, self.chance = stock, chance
        self.choose, self.perhaps = chance.pick, chance.maybe
        self._writer = Writer(stock, chance)
        self.is_chinese = stock.language == "zh"
        self.space = self._writer.space
        self.day = date(1995, 1, 1) + timedelta(chance.randrange(11_000))
        self._naming = self.choose(0, 0, 0.5, 0.9)  # how often an element has a telling class
        self._has_landmarks = self.perhaps(0.5)
        self._line = self.choose("div", "p")
        self._date_style = self.choose("long", "long", "medium", "iso", "short")
        self.site = self.label("journals") if is_journal else self.space.join((self.topic(), self.label("newspaper")))

    def labels(self, name: str) -> list[str]:
        return list(phrases(self.stock.language)[name])

    def label(self, name: str) -> str:
        return self._writer.phrase(name)

    def caption(self, *names: str) -> str:
        """A label for the value that follows it."""
        return self.label(self.choose(*names)) + ("：" if self.is_chinese else self.choose(":", ""))

    def text(self, as_paper: bool = False) -> Text:
        fitting = [text for text in self.stock.texts if (text.abstract if as_paper else text.paragraphs)]
        return self.choose(
            *fitting if len(fitting) >= _ENOUGH_TEXTS or (fitting and not as_paper) else self.stock.texts
        )

    def other_title(self) -> str:
        return self.choose(*self.stock.texts).title

    def topic(self, title: str | None = None) -> str:
        words = [word for word in tokens(title or self.other_title()) if len(word) > 4 or self.is_chinese] or ["x"]
        start = self.chance.randrange(len(words))
        return self.space.join(words[start : start + self.choose(1, 2) + 2 * self.is_chinese]).title()

    def people(self, count: int) -> list[str]:
        names = self.chance.sample(self.stock.names, min(count, len(self.stock.names)))
        if not self.is_chinese:
            return names
        families = self.labels("families")[-1]
        return [family + name[1:] for family, name in zip(self.chance.sample(families, count), names, strict=False)]

    def other_day(self, later: bool = True) -> date:
        days = self.chance.randrange(40, 1500 if later else 300)
        return min(self.day + timedelta(days if later else -days), date(2025, 12, 1))

    def written(self, day: date, style: str | None = None) -> str:
        style = style or self._date_style
        # The page declares no region, so its language decides the order of a short date.
        return written_date(day, DAY, style, self.stock.language if style == "short" else self._writer.locale)

    def volume(self) -> str:
        return " ".join(self.label(name) % self.chance.randrange(1, 40) for name in ("volume_n", "issue_n"))

    def box(self, hint: str, inner: str, tag: str | None = None) -> str:
        tag = tag or self._line
        names = f' class="{self.choose(*table("hints")[hint][:3])}"' if self.perhaps(self._naming) else ""
        return f"<{tag}{names}>{inner}</{tag}>" if inner else ""

    def landmark(self, tag: str, hint: str, inner: str) -> str:
        return self.box(hint, inner, tag if self._has_landmarks else "div")

    def heading(self, text: str) -> str:
        return self.choose("<h2>%s</h2>", "<h2>%s</h2>", "<h3>%s</h3>", "<p><b>%s</b></p>", "<div>%s</div>") % text

    def title(self, text: str) -> str:
        tag = self.choose("h1", "h1", "h1", "h1", "h2", "h3", "div", "p")
        return self.box("title", escape(text) if tag[0] == "h" or self.perhaps(0.5) else f"<b>{escape(text)}</b>", tag)

    def prose(self, paragraphs: list[str]) -> str:
        if self.perhaps(0.08):
            return f"<div>{'<br><br>'.join(map(escape, paragraphs))}</div>"
        heading = self.choose("h2", "h2", "h3")
        tags = (heading if len(one) < 60 and one[-1].isalnum() else "p" for one in paragraphs)
        return "".join(f"<{tag}>{escape(one)}</{tag}>" for tag, one in zip(tags, paragraphs, strict=True))

    def menu(self) -> str:
        entries = self.labels("menu")
        links = [f'<a href="/{n}">{one}</a>' for n, one in enumerate(self.chance.sample(entries, self.choose(3, 4, 6)))]
        listed = f"<ul><li>{'</li><li>'.join(links)}</li></ul>"
        return self.landmark("nav", "nav", self.choose(listed, " ".join(links), " | ".join(links)))

    def teasers(self) -> str:
        """Other articles, with names and dates that are not the page's own."""
        has_name, has_date, joint = self.perhaps(0.6), self.perhaps(0.6), self.choose(" ", "<br>")
        entries = []
        for _ in range(self.choose(1, 2, 3, 5)):
            facts = [f"{self.label('credit')} {escape(self.people(1)[0])}"] * has_name
            facts += [self.written(self.other_day())] * has_date
            entries.append(f'<a href="/a">{escape(self.other_title())}</a>{joint}<span>{", ".join(facts)}</span>')
        listed = self.choose(f"<ul><li>{'</li><li>'.join(entries)}</li></ul>", "<br>".join(entries), entries[0])
        return self.heading(self.label("related")) + self.box("related", listed, "div")

    def sentence(self) -> str:
        """One that has nothing to do with the page."""
        text = self.text()
        opening = max(text.paragraphs[:3] or [text.title], key=len)[: self.choose(50, 80, 120)]
        return escape(opening.rpartition(" ")[0] or opening).rstrip(".,") + ("。" if self.is_chinese else ".")
