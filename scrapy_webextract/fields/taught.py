"""Fields from the blocks that a user's lesson labels."""

from scrapy_webextract.fields.abstract import abstract_text
from scrapy_webextract.fields.byline import Byline, split_names
from scrapy_webextract.fields.dates import Mention
from scrapy_webextract.fields.reading import Reading
from scrapy_webextract.fields.title import title_text
from scrapy_webextract.label.labelling import Candidate, Value
from scrapy_webextract.label.lessons import lesson_attributes
from scrapy_webextract.label.model import Lesson
from scrapy_webextract.label.prelabels import ABSTRACT, ANY_LABEL, BODY, BYLINE, DATE, TITLE

_SOURCE = "page (taught)"


def apply_lesson(reading: Reading, lesson: Lesson) -> None:
    """Replace the shipped model's choices for the fields that the lesson is about."""
    labelling = reading.labelling
    evidence, clues = labelling.evidence, labelling.clues
    marginals = lesson.crf.marginals(lesson_attributes(labelling), [ANY_LABEL] * len(clues))
    labels = marginals.argmax(axis=1).tolist()
    title, byline, date, abstract = (
        [p for p, one in enumerate(labels) if one == label] for label in (TITLE, BYLINE, DATE, ABSTRACT)
    )

    def chosen(value: Value, positions: list[int]) -> list[Candidate[Value]]:
        return (
            [Candidate(value, _SOURCE, {"marginal": 1}, positions, float(marginals[positions].max(axis=1).mean()))]
            if value
            else []
        )

    if "status" in lesson.fields:
        reading.taught_as_article = bool(title)
    if "title" in lesson.fields:
        best = sorted(title, key=lambda position: -marginals[position, TITLE])[:1]
        reading.titles = chosen(title_text(clues[best[0]].block) if best else "", best)
    if "author" in lesson.fields:
        # The shipped model still knows best which words of a byline are names.
        known = {name.value: name.probability for name in reading.names if labels[name.positions[0]] == BYLINE}
        found = [
            name.text
            for p in byline
            for name in split_names(Byline(clues[p].block).text, evidence.dates, evidence.language)
        ]
        names = [name for name in found if known.get(name, 1) >= 0.1 * max(known.values(), default=0)]
        reading.authors = chosen(list(dict.fromkeys(names)), byline)
    if "date" in lesson.fields:
        positions = date or byline
        values = [one.value.value for one in reading.dates if one.positions and one.positions[0] in positions]
        values += [found.value for position in positions for found in evidence.dates.find(clues[position].block.text)]
        reading.dates = chosen(Mention(values[0]), positions) if values else []
    if "abstract" in lesson.fields:
        reading.abstracts = chosen(abstract_text([clues[position] for position in abstract]), abstract)
    if "body" in lesson.fields:
        labelling.body = marginals[:, BODY]
        reading.is_paper = False
