"""Fields from the blocks, names and dates that a lesson's CRF picks."""

from typing import Any, Final

import numpy as np

from scrapy_webextract.core.features.columns import Column
from scrapy_webextract.core.features.prelabels import ABSTRACT, BEFORE, BODY, BYLINE, DATE, TITLE
from scrapy_webextract.core.fields.abstract.wording import abstract_text
from scrapy_webextract.core.fields.authors.names import name_candidates
from scrapy_webextract.core.fields.date.mentions import Mention
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.fields.taught.parts import Part, date_parts, name_parts, taught
from scrapy_webextract.core.fields.title_forms import title_text
from scrapy_webextract.core.model.crf import NEVER, Crf
from scrapy_webextract.core.model.lessons import lesson_attributes

_LEAST_DATE: Final = 0.25
_LEAST_NAME: Final = 0.5
_LEAST_BODY: Final = 0.37
_SURE_NAME: Final = 0.5  # by the installed model, beside which it may rule out another
_HARDLY_A_NAME: Final = 0.03  # of the sure one's probability


class TaughtLabels:
    def __init__(self, untaught: Reading, crf: Crf) -> None:
        self._untaught = untaught
        self._crf = crf
        self._unseen: Column = np.where(crf.transitions.max(axis=0) > NEVER, 0.0, NEVER)
        self._marginals = crf.marginals(crf.scores_of_names(lesson_attributes(untaught.labelling)) + self._unseen)
        self._labels: list[int] = self._marginals.argmax(axis=1).tolist()

    def show_a_record(self) -> bool:
        return TITLE in self._labels and any(label in self._labels for label in (BYLINE, ABSTRACT, BODY))

    def candidates(self, name: str) -> list[Candidate[Any]]:
        """Likeliest first; none if the page lacks the field."""
        if name == "status":
            return [taught(True, [], float(TITLE in self._labels))]
        if name == "date":
            return self._dates()
        seen = self._untaught.seen
        if name == "title":
            titles = sorted(self._positions(TITLE), key=lambda position: -self._marginals[position, TITLE])
            return [one for p in titles for one in self._chosen(title_text(seen[p].block), [p], TITLE)]
        if name == "author":
            return self._chosen(self._authors(), self._positions(BYLINE), BYLINE)
        if name == "abstract":
            abstract = self._positions(ABSTRACT)
            return self._chosen(abstract_text([seen[p] for p in abstract]) if abstract else "", abstract, ABSTRACT)
        likely: list[int] = np.flatnonzero(self._marginals[:, BODY] > _LEAST_BODY).tolist()
        body = [position for position in likely if self._labels[position] not in (TITLE, ABSTRACT)]
        return self._chosen(body, body, BODY)

    def _positions(self, label: int) -> list[int]:
        return [position for position, one in enumerate(self._labels) if one == label]

    def _chosen(self, value: Any, positions: list[int], label: int) -> list[Candidate[Any]]:
        return [taught(value, positions, float(self._marginals[positions, label].mean()))] if value else []

    def _probability(self, part: Part, label: int) -> float:
        scores = self._crf.scores_of_names([part.attributes])[0] + self._unseen
        return float(np.exp(scores[label] - np.logaddexp(scores[label], scores[BEFORE])))

    def _dates(self) -> list[Candidate[Any]]:
        parts = date_parts(self._untaught)
        found = [taught(Mention(part.value), part.positions, self._probability(part, DATE)) for part in parts]
        return sorted([one for one in found if one.probability > _LEAST_DATE], key=lambda one: -one.probability)

    def _authors(self) -> list[str]:
        parts = name_parts(self._untaught, self._positions(BYLINE))
        names = dict.fromkeys([part.value for part in parts if self._probability(part, BYLINE) > _LEAST_NAME])
        # Five pages do not show all that a byline may hold, and the installed model knows a name from an institute.
        ranked = self._untaught.ranked("name", name_candidates)
        known = {one.value: one.probability for one in ranked[::-1] if one.value in names}
        best = max(known.values(), default=0.0)
        return [name for name in names if best < _SURE_NAME or known.get(name, 1.0) >= _HARDLY_A_NAME * best]
