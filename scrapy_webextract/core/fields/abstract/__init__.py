"""The abstract of a paper, or the standfirst of a story."""

from typing import Final

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.fields.abstract.candidates import abstract_candidates
from scrapy_webextract.core.fields.reading import Candidate, Reading

_LEAST: Final = 0.17
_LEAST_WITH_WITNESS: Final = 0.08
_LEAST_STANDFIRST: Final = 0.15
_SURE_STANDFIRST: Final = 0.5  # a doubtful one is better left in the body
_LEAST_REST: Final = 50  # characters of body


def read_abstract(reading: Reading, article: Article) -> None:
    ranked = reading.ranked("abstract", abstract_candidates)
    if ranked and (reading.is_paper or "abstract" in reading.taught or _stands_apart(ranked[0])):
        least = _LEAST_WITH_WITNESS if _has_witness(ranked[0]) else _LEAST if reading.is_paper else _LEAST_STANDFIRST
        article.abstract = reading.take("abstract", ranked, least)


def _has_witness(candidate: Candidate[str]) -> bool:
    """Metadata agrees, or a heading announces it."""
    features = candidate.features
    is_claimed = features.get("claims", 0) > 0 and bool(candidate.positions)
    return is_claimed or bool(features.get("script") or features.get("in section"))


def _stands_apart(standfirst: Candidate[str]) -> bool:
    """Whether it is not the opening or the whole of a short report."""
    features = standfirst.features
    is_all_the_text = features.get("rest", _LEAST_REST) < _LEAST_REST and not features["in section"]
    return not is_all_the_text and (standfirst.probability > _SURE_STANDFIRST or features.get("body", 0) < 0.5)
