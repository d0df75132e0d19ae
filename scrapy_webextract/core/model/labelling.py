"""A page's genre and its blocks' labels, as a model sees them."""

from typing import Final

import numpy as np

from scrapy_webextract.core.features.attributes import Attributes, Headline, block_attributes
from scrapy_webextract.core.features.columns import Column, Features
from scrapy_webextract.core.features.context import BlockFeatures
from scrapy_webextract.core.features.evidence import Evidence
from scrapy_webextract.core.features.genre import genre_features
from scrapy_webextract.core.features.lexicon import Lexicon, Topic, word_columns
from scrapy_webextract.core.features.prelabels import ABSTRACT, BODY, TITLE
from scrapy_webextract.core.model.crf import within_prelabels
from scrapy_webextract.core.model.files import Model

# The trees do not reconsider a label whose probability, times the length of the block, is less than this.
_UNLIKELY: Final = 0.05
_SECOND_PASSES: Final = {BODY: "body", ABSTRACT: "abstract block"}
_PAPER: Final = 0.5
_POSSIBLE_PAPER: Final = 0.05
_WITHOUT_SIGNS: Final = 14  # bare pages are papers far more often in training than on the web
_OF_GENRE: Final = (
    "scholarly tags", "declared: newsarticle", "heading: abstract", "heading: references", "heading: introduction",
    "label: author", "label: date", "label: title",
)  # fmt: skip


class Overview:
    """What can be said of a page with a lexicon alone. It needs at least one block."""

    def __init__(self, evidence: Evidence, lexicon: Lexicon, title: int = -1) -> None:
        self.evidence = evidence
        topic = Topic(evidence.seen)
        self.topic = topic.words
        self.words = word_columns(evidence, lexicon, topic)
        self.headline = Headline(evidence, self.words, title)
        self.genre: Features = genre_features(evidence, lexicon, topic, self.words, self.headline.position)

    def paper_probability(self, model: Model) -> float:
        probability = model.trees["paper"].judge([self.genre], np.empty((1, 0), np.float32))[0]
        return probability if self.genre["signs"] else probability**_WITHOUT_SIGNS

    def attributes(self, is_paper: bool) -> Attributes:
        return block_attributes(self.evidence, self.words, self.headline, is_paper)


class Labelling:
    def __init__(self, evidence: Evidence, model: Model, title: int = -1) -> None:
        """`title` is its position, if that is known."""
        overview = Overview(evidence, model.lexicon, title)
        self.guessed_title = overview.headline.position
        self.topic = overview.topic
        self.evidence = evidence
        self.model = model
        self.seen = evidence.seen
        self.lengths: Column = evidence.measures["length"]
        self.personal: list[float] = overview.words["personal"].tolist()
        self.paper_probability = overview.paper_probability(model)
        self.is_paper = self.paper_probability > _PAPER
        self.may_be_paper = self.paper_probability > _POSSIBLE_PAPER  # a wrong guess at the title may hide it
        scores, rank = model.crf.scores(overview.attributes(self.is_paper)), overview.headline.rank
        self.marginals = within_prelabels(model.crf.marginals(scores[rank.argsort()])[rank], evidence.allowed)
        self.title_position = title if title >= 0 else int(self.marginals[:, TITLE].argmax())
        of_page = {"paper": float(self.is_paper)} | {name: overview.genre.get(name, 0) for name in _OF_GENRE}
        self.features = BlockFeatures(
            evidence, overview.words, overview.headline, self.marginals, self.title_position, of_page
        )
        model.check_features(self.features.names)
        self._reconsidered: dict[int, Column] = {}

    @property
    def body(self) -> Column:
        return self._second_pass(BODY)

    @property
    def abstract(self) -> Column:
        return self._second_pass(ABSTRACT)

    def open_to(self, label: int) -> Column:
        """The positions at which the trees decide on a label."""
        return np.flatnonzero(self.marginals[:, label] * self.lengths > _UNLIKELY)

    def _second_pass(self, label: int) -> Column:
        if label not in self._reconsidered:
            probabilities, positions = self.marginals[:, label].copy(), self.open_to(label)
            trees = self.model.trees[_SECOND_PASSES[label]]
            probabilities[positions] = trees.probabilities(self.features.rows[positions])
            self._reconsidered[label] = probabilities
        return self._reconsidered[label]
