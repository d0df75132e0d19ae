"""The abstract of a paper, or the standfirst of a story."""

from typing import Final

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.fields.abstract.candidates import abstract_candidates, is_structured
from scrapy_webextract.core.fields.reading import Candidate, Reading

_LEAST: Final = 0.17
_LEAST_WITH_WITNESS: Final = 0.08
_LEAST_STANDFIRST: Final = 0.15
_SURE_STANDFIRST: Final = 0.5  # a doubtful one is better left in the body
_SURE_LANDING_PAGE: Final = 0.7  # of a work that was not known for a paper
_UNSURE: Final = 0.3
_NEARLY: Final = 0.4  # as likely as the best
_SURELY_A_PAPER: Final = 0.85
_LEAST_BY_PLACE: Final = 0.01
_LEAST_ABOVE_PDF: Final = 0.002  # the trees have seen few abstracts of several paragraphs
_SHORTEST_BY_PLACE: Final = 300  # characters
_LONGEST_BY_PLACE: Final = 3500
_LEAST_REST: Final = 50  # characters of body


def read_abstract(reading: Reading, article: Article) -> None:
    ranked = reading.ranked("abstract", abstract_candidates)
    if reading.is_paper and "abstract" not in reading.taught:
        ranked = [one for one in ranked[1:] if _goes_on_from(ranked[0], one, reading)][:1] + ranked
    if ranked and (reading.is_paper or "abstract" in reading.taught or _stands_apart(ranked[0])):
        least = _LEAST_WITH_WITNESS if _has_witness(ranked[0]) else _LEAST if reading.is_paper else _LEAST_STANDFIRST
        article.abstract = reading.take("abstract", ranked, least)
    if (
        not article.abstract
        and reading.labelling.paper_probability > _SURELY_A_PAPER
        and "abstract" not in reading.taught
    ):
        placed = [one for one in ranked if _stands_as_abstract(one) or is_structured(one.positions, reading)]
        least = _LEAST_ABOVE_PDF if placed and _stands_above_pdf(placed[0], reading) else _LEAST_BY_PLACE
        article.abstract = reading.take("abstract", placed, least)


def _goes_on_from(best: Candidate[str], longer: Candidate[str], reading: Reading) -> bool:
    """Where the trees are unsure, an abstract has all the paragraphs that are marked up like its first."""
    if not best.positions or best.probability > _UNSURE or longer.probability < _NEARLY * best.probability:
        return False
    is_alike = len({reading.seen[position].place.path for position in longer.positions}) == 1
    return is_alike and longer.value.startswith(best.value) and len(longer.value) < _LONGEST_BY_PLACE


def _stands_as_abstract(candidate: Candidate[str]) -> bool:
    """A few paragraphs that are all the text of a paper's page, or all that comes before its introduction."""
    features = candidate.features
    if not (candidate.positions and _SHORTEST_BY_PLACE < len(candidate.value) < _LONGEST_BY_PLACE):
        return False
    is_opening = "prose 0" in features or "prose 1" in features
    return is_opening and bool(features["rest"] < _SHORTEST_BY_PLACE or features["introduction next"])


def _stands_above_pdf(candidate: Candidate[str], reading: Reading) -> bool:
    after = max(candidate.positions) + 1
    return any("pdf" in seen.words for seen in reading.seen[after : after + 2])


def _has_witness(candidate: Candidate[str]) -> bool:
    """Metadata agrees, or a heading announces it."""
    features = candidate.features
    is_claimed = features.get("claims", 0) > 0 and bool(candidate.positions)
    return is_claimed or bool(features.get("script") or features.get("in section") or features.get("labelled"))


def _stands_apart(standfirst: Candidate[str]) -> bool:
    """Whether it is not the opening or the whole of a short report."""
    features = standfirst.features
    is_all_the_text = features.get("rest", _LEAST_REST) < _LEAST_REST and not features["in section"]
    if is_all_the_text:
        return standfirst.probability > _SURE_LANDING_PAGE
    return standfirst.probability > _SURE_STANDFIRST or features.get("body", 0) < 0.5
