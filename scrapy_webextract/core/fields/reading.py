"""The model's choices for one page, each made when it is first asked for."""

from functools import cached_property

from scrapy_webextract.core.fields.abstract import abstract_candidates
from scrapy_webextract.core.fields.authors import claimed_lists, list_candidates
from scrapy_webextract.core.fields.dates import Mention, date_candidates
from scrapy_webextract.core.fields.kind import article_candidate
from scrapy_webextract.core.fields.people import name_candidates
from scrapy_webextract.core.fields.title import title_candidates
from scrapy_webextract.core.label.labelling import Candidate, Labelling


class Reading:
    """Each list is ranked, likeliest first, except `names`, which is in page order."""

    def __init__(self, labelling: Labelling) -> None:
        self.labelling = labelling
        self.taught_as_article: bool | None = None
        self.is_paper = labelling.evidence.is_scholarly

    @cached_property
    def titles(self) -> list[Candidate[str]]:
        return self.labelling.rank("title", title_candidates(self.labelling))

    @cached_property
    def dates(self) -> list[Candidate[Mention]]:
        return self.labelling.rank("date", date_candidates(self.labelling))

    @cached_property
    def claimed_authors(self) -> dict[str, list[str]]:
        return claimed_lists(self.labelling)

    @cached_property
    def names(self) -> list[Candidate[str]]:
        names = name_candidates(self.labelling, self.claimed_authors)
        self.labelling.rank("name", names)
        return names

    @cached_property
    def authors(self) -> list[Candidate[list[str]]]:
        return self.labelling.rank("author", list_candidates(self.labelling, self.claimed_authors, self.names))

    @cached_property
    def abstracts(self) -> list[Candidate[str]]:
        return self.labelling.rank("abstract", abstract_candidates(self.labelling))

    @cached_property
    def page(self) -> Candidate[bool]:
        return article_candidate(self.labelling, self.titles, self.dates, self.names)

    @cached_property
    def article_probability(self) -> float:
        return self.labelling.rank("article", [self.page])[0].probability
