"""An article from a page's labels and the model's choices."""

from dataclasses import dataclass, field

from scrapy_webextract.article import Article
from scrapy_webextract.fields.body import body_confidence, body_positions, write_body
from scrapy_webextract.fields.dates import settle_dates
from scrapy_webextract.fields.reading import Reading
from scrapy_webextract.fields.status import obstacle
from scrapy_webextract.label.labelling import Candidate, Value
from scrapy_webextract.options import Options

# Below these probabilities a field stays empty: empty is better than wrong.
_LEAST = {"title": 0.02, "author": 0.15, "date": 0.15, "abstract": 0.2}
_LEAST_ARTICLE = 0.3
_SHORTEST_FULL_TEXT = 1200  # characters; less than this beside a paper's abstract is the landing page's own prose


@dataclass
class Findings:
    article: Article
    positions: dict[str, list[int]] = field(default_factory=dict)  # field -> the clues that it was read from
    sources: dict[str, str] = field(default_factory=dict)

    def accept(self, name: str, ranked: list[Candidate[Value]]) -> Value | None:
        if not ranked or ranked[0].probability < _LEAST[name]:
            return None
        best = ranked[0]
        self.positions[name], self.sources[name] = best.positions, best.source
        self.article.confidence[name] = round(best.probability, 3)
        return best.value


def assemble(reading: Reading, options: Options) -> Findings:
    labelling = reading.labelling
    evidence = labelling.evidence
    found = Findings(article := Article(evidence.page.url, language=evidence.language))
    article.title = found.accept("title", reading.titles)
    article.author = found.accept("author", reading.authors) or []
    article.abstract = found.accept("abstract", reading.abstracts)
    if found.accept("date", reading.dates):
        article.date, article.online_date, article.issue_date = settle_dates(reading.dates)

    if not (options.assume_article or reading.taught_as_article):
        is_signed = max(article.confidence["author"], article.confidence["abstract"]) > 0.6 and bool(
            article.date or article.abstract
        )
        if verdict := obstacle(evidence.page, is_signed or bool(evidence.claims.titles["citation"])):
            article.status, article.reason = verdict
        elif reading.taught_as_article is False or reading.article_probability < _LEAST_ARTICLE:
            article.status, article.reason = (
                "not_article",
                "The page is not one article: it may be a listing, a search or a shop.",
            )
        if article.status == "blocked":
            return Findings(Article(article.url, article.status, article.reason))
        if article.status == "not_article":
            found = Findings(article := Article(article.url, article.status, article.reason))
            article.title = found.accept("title", reading.titles)

    taken = {*found.positions.get("title", ())[:1], *found.positions.get("abstract", ())}
    positions = body_positions(labelling, taken)
    blocks = [labelling.clues[position].block for position in positions]
    is_landing_page = (
        article.abstract and reading.is_paper and sum(len(block.text) for block in blocks) < _SHORTEST_FULL_TEXT
    )
    if blocks and not is_landing_page:
        article.body = write_body(blocks, evidence.page.url, options)
        article.confidence["body"] = round(body_confidence(labelling, positions), 3)
        found.positions["body"], found.sources["body"] = positions, "page"
    return found
