"""One reading of a page: the candidates for each field as the model ranks them, and what was taken from where."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from scrapy_webextract.core.features.columns import Column, Features
from scrapy_webextract.core.fields.surroundings import Surroundings
from scrapy_webextract.core.model.labelling import Labelling
from scrapy_webextract.core.model.trees import RIVALS
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.text import squeezed

Value = TypeVar("Value")


class Candidate(Generic[Value]):
    def __init__(self, value: Value, source: str, features: Features, positions: list[int] | None = None) -> None:
        self.value = value
        self.source = source
        self.features = features
        self.positions = positions or []  # of the blocks that show it, the most telling first
        self.probability = 0.0


class Reading:
    def __init__(self, labelling: Labelling, options: Options, taught: dict[str, list[Candidate[Any]]] | None = None):
        """`taught` holds a lesson's candidates for the fields that it decides."""
        self.labelling = labelling
        self.evidence = labelling.evidence
        self.seen = labelling.seen
        self.is_paper = labelling.is_paper
        self.options = options
        self.taught = taught or {}
        self.rankings: dict[str, list[Candidate[Any]]] = dict(self.taught)
        self.taken: dict[str, Candidate[Any]] = {}
        self.sources: dict[str, str] = {}
        self._masthead: str | None = None
        self._surroundings: Surroundings | None = None

    @property
    def surroundings(self) -> Surroundings:
        if self._surroundings is None:
            self._surroundings = Surroundings(self.labelling)
        return self._surroundings

    @property
    def masthead(self) -> str:
        """The letters of the lines that open the page, and of its last notice of copyright."""
        if self._masthead is None:
            blocks, title = self.evidence.page.blocks, self.seen[self.labelling.title_position].block.index
            lines = blocks[: min(title, 2)] + [block for block in blocks[-8:] if "©" in block.text][-1:]
            self._masthead = squeezed(" ".join([block.text[:200] for block in lines]))
        return self._masthead

    def ranked(self, name: str, propose: "Callable[[Reading], list[Candidate[Value]]]") -> list[Candidate[Value]]:
        """The candidates that the trees of this name judge, likeliest first. They are proposed only once."""
        if name not in self.rankings:
            candidates = propose(self)
            if candidates:
                trees = self.labelling.model.trees[name]
                features = [one.features for one in candidates]
                probabilities = trees.judge(features, self.block_rows(candidates), name in RIVALS)
                for candidate, probability in zip(candidates, probabilities, strict=True):
                    candidate.probability = probability
            self.rankings[name] = sorted(candidates, key=lambda one: -one.probability)
        return self.rankings[name]

    def add_spelling(self, candidates: list[Candidate[str]], *kinds: str) -> None:
        """Adds how much each value reads like these kinds of text, also beside the one that does so most."""
        if candidates:
            spelt = self.labelling.model.lexicon.spelling.odds([one.value for one in candidates])
            for kind in kinds:
                odds: list[float] = spelt[kind].tolist()
                name, beside_best, best = f"reads as {kind}", f"reads as {kind}, beside best", max(odds)
                for candidate, own in zip(candidates, odds, strict=True):
                    candidate.features[name], candidate.features[beside_best] = own, own - best

    def block_rows(self, candidates: list[Candidate[Value]]) -> Column:
        return self.labelling.features.rows[[one.positions[0] if one.positions else -1 for one in candidates]]

    def take(self, name: str, ranked: list[Candidate[Value]], least: float) -> Value | None:
        """The best candidate's value. Below the least probability a field stays empty, which is better than wrong."""
        if not ranked or (ranked[0].probability < least and name not in self.taught):
            return None
        self.taken[name], self.sources[name] = ranked[0], ranked[0].source
        return ranked[0].value

    def take_claim(self, name: str, read: Callable[[str], Value | None]) -> Value | None:
        """The first claim for a field that can be read."""
        for source, values in self.evidence.metadata.claims(name).items():
            for value in values:
                if found := read(value):
                    self.sources[name] = f"metadata ({source})"
                    return found
        return None

    def from_page(self, name: str, value: Value, source: str = "page") -> Value:
        if value:
            self.sources[name] = source
        return value

    def positions(self, name: str) -> list[int]:
        return self.taken[name].positions if name in self.taken else []

    def confidence(self, name: str) -> float:
        return self.taken[name].probability if name in self.taken else 0.0
