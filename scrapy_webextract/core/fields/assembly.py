"""An article from a page's labels and the model's choices."""

from dataclasses import dataclass, field

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.fields.body.choice import body_confidence, body_positions
from scrapy_webextract.core.fields.dates import settle_dates
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.fields.verdict import objection
from scrapy_webextract.core.label.labelling import Candidate, Value
from scrapy_webextract.core.options import Options

# Below these probabilities a field stays empty, since empty is better than wrong. The second is for a candidate that
# has a witness, which a stray name or paragraph on a page that lacks the field has not.
_LEAST = {"title": (0.02, 0.02), "author": (0.45, 0.2), "date": (0.4, 0.3), "abstract": (0.4, 0.12)}
_LEAST_LEAD = (0.15, 0.12)
_SURE_LEAD = 0.5  # a doubtful standfirst is better left in the body


@dataclass
class Findings:
    article: Article
    positions: dict[str, list[int]] = field(default_factory=dict)  # field -> the clues that it was read from
    sources: dict[str, str] = field(default_factory=dict)

    def accept(
        self, name: str, ranked: list[Candidate[Value]], least: tuple[float, float] | None = None
    ) -> Value | None:
        if not ranked or ranked[0].probability < (least or _LEAST[name])[_has_witness(ranked[0])]:
            return None
        best = ranked[0]
        self.positions[name], self.sources[name] = best.positions, best.source
        self.article.confidence[name] = round(best.probability, 3)
        return best.value


def _has_witness(candidate: Candidate[Value]) -> bool:
    """Metadata agrees, or a heading announces it, or it is a name among others."""
    features = candidate.features
    is_claimed = (
        features.get("sources") or features.get("script") or (features.get("claims", 0) > 0 and candidate.positions)
    )
    return bool(is_claimed or features.get("in-section") or (isinstance(candidate.value, list) and candidate.value[1:]))


def assemble(reading: Reading, options: Options) -> Findings:
    labelling = reading.labelling
    evidence = labelling.evidence
    found = _read_record(reading)
    if not (options.assume_article or reading.taught_as_article) and (verdict := objection(reading, found.article)):
        found = Findings(Article(evidence.page.url, *verdict))
        if found.article.status == "blocked":
            return found
        found.article.title = found.accept("title", reading.titles)
    article = found.article
    taken = {*found.positions.get("title", ())[:1], *found.positions.get("abstract", ())}
    if positions := body_positions(labelling, taken, may_be_landing_page=reading.is_paper and article.status == "ok"):
        article.confidence["body"] = round(body_confidence(labelling, positions), 3)
        found.positions["body"], found.sources["body"] = positions, "page"
    return found


def _read_record(reading: Reading) -> Findings:
    evidence = reading.labelling.evidence
    found = Findings(article := Article(evidence.page.url, language=evidence.language))
    article.title = found.accept("title", reading.titles)
    article.author = found.accept("author", reading.authors) or []
    reads_academic = reading.labelling.wording[0].academic > 0
    if reading.abstracts and (reading.is_paper or _stands_apart(reading.abstracts[0], reads_academic)):
        article.abstract = found.accept("abstract", reading.abstracts, None if reading.is_paper else _LEAST_LEAD)
    if found.accept("date", reading.dates):
        article.date, article.online_date, article.issue_date = settle_dates(reading.dates)
    return found


def _stands_apart(lead: Candidate[str], reads_academic: bool) -> bool:
    """Whether a standfirst is one, and not the opening or the whole of a short report."""
    features = lead.features
    is_all_the_text = features.get("rest", 99) < 50 and not (features["in-section"] or reads_academic)
    return not is_all_the_text and (lead.probability > _SURE_LEAD or features.get("body", 0) < 0.5)
