"""Lessons from a user's corrected rows."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from tqdm import tqdm

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.features.evidence import Evidence
from scrapy_webextract.core.features.prelabels import BEFORE, BYLINE, DATE, TITLE
from scrapy_webextract.core.fields.assembly import assemble
from scrapy_webextract.core.fields.citation.locator import PARTS
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.fields.taught import taught_reading
from scrapy_webextract.core.fields.taught.parts import date_parts, name_parts
from scrapy_webextract.core.fields.title import titles
from scrapy_webextract.core.model.files import load_model
from scrapy_webextract.core.model.labelling import Labelling
from scrapy_webextract.core.model.lessons import (
    LABELLED_FIELDS,
    RULED_FIELDS,
    Lesson,
    lesson_attributes,
    likeness,
    page_and_lessons,
    place_attributes,
)
from scrapy_webextract.core.model.rules import SHAPES, Lines, Rule
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page import LimitError
from scrapy_webextract.core.page.template import template_of
from scrapy_webextract.training.alignment import align
from scrapy_webextract.training.corrections import comparable
from scrapy_webextract.training.examples import Example
from scrapy_webextract.training.fitting import Chain, fit_crf
from scrapy_webextract.training.grading import TEACHABLE, Grade, grades, options_for
from scrapy_webextract.training.judging import is_named, is_right
from scrapy_webextract.training.rules import CorrectedPage, is_exact, learn_rules

_CITATION = ("journal", *PARTS)
_LEAST_TO_TRUST = 3  # pages on which a rule must hold to replace answers that are right


@dataclass
class Group:
    """The examples of one template, and what came of them."""

    template: frozenset[str]
    inherited: list[Lesson]  # those of the base that speak on its pages
    examples: list[Example] = field(default_factory=list)
    lessons: list[Lesson] = field(default_factory=list)  # none if nothing was learnt
    learnt: list[str] = field(default_factory=list)
    unteachable: set[str] = field(default_factory=set)  # the other fields that its rows correct


def teach(examples: list[Example], base: list[Lesson]) -> list[Group]:
    """A lesson for each template that the installed model gets wrong, with the lessons of `base` laid over it."""
    groups: list[Group] = []
    for example in tqdm(examples, "Reading pages", disable=None, leave=False):
        try:
            page, inherited = page_and_lessons(example.document(), base)
        except LimitError as error:
            raise ValueError(f"{example.file}: {error}") from None
        _group_for(template_of(page), inherited, groups).examples.append(example)
    for group in tqdm(groups, "Fitting", disable=None, leave=False):
        _teach_group(group, [one for example in group.examples if (one := _read(example, base))])
    return groups


def _group_for(template: frozenset[str], inherited: list[Lesson], groups: list[Group]) -> Group:
    for group in groups:
        if group.inherited == inherited and (likeness(group.template, template) or likeness(template, group.template)):
            group.template &= template
            return group
    groups.append(Group(template, inherited))
    return groups[-1]


def _teach_group(group: Group, pages: list[CorrectedPage]) -> None:
    if lesson := _lesson(group.template, pages, group.inherited):
        # Only the lessons of one template speak on a page, so it takes those that it builds on with it.
        group.lessons = [*(replace(one, template=group.template) for one in group.inherited), lesson]
        group.learnt = sorted({*lesson.fields, *lesson.rules})
    group.unteachable = {name for page in pages for name in _unteachable(page, [[], group.inherited, group.lessons])}


def _read(example: Example, base: list[Lesson]) -> CorrectedPage | None:
    options = options_for(example, Options())
    evidence = Evidence(page_and_lessons(example.document(), base)[0], options)
    if not evidence.seen:
        return None
    untaught = Reading(Labelling(evidence, load_model()), options)
    # A lesson knows an article by its title, also where the row leaves that out.
    guesses = titles(untaught) if example.expected["status"] == "ok" else []
    labels = align(evidence, ({"title": guesses[0].value} if guesses else {}) | example.expected)
    title = evidence.seen[labels.index(TITLE) if TITLE in labels else untaught.labelling.title_position]
    return CorrectedPage(untaught, Lines(evidence.page, evidence.metadata), example.expected, labels, title.block.index)


def _lesson(template: frozenset[str], pages: list[CorrectedPage], inherited: list[Lesson]) -> Lesson | None:
    """It decides the fields that come out better for it, and leaves the others to the installed model."""
    if not +(costs := _costs(pages, inherited)):
        return None
    crf = fit_crf((chain for page in pages for chain in _chains(page)), c2=0.02, max_iterations=200)
    lesson = Lesson(template, [], crf, {}, any(one.knows_lxml for one in inherited))
    # In the order in which fields are read, since a taught title may put the abstract or the verdict right, or wrong.
    for name in sorted(TEACHABLE, key=lambda name: name == "status"):
        for trial in _trials(name, lesson, pages) if costs[name] else ():
            if (trial_costs := _costs(pages, [*inherited, trial]))[name] < costs[name]:
                lesson, costs = trial, trial_costs
            if not costs[name]:
                break
    if lesson.rules.keys() & _CITATION:
        lesson.rules.update(_rest_of_citation([name for name in _CITATION if name not in lesson.rules], pages))
    return lesson if lesson.fields or lesson.rules else None


def _rest_of_citation(names: list[str], pages: list[CorrectedPage]) -> dict[str, list[Rule]]:
    """Where part of a citation is misread, the parts that no tag gives may be right only by luck."""
    found = {}
    for name in names:
        given = [page for page in pages if name in page.expected]
        is_tagged = any(page.untaught.evidence.metadata.claims(name) for page in given)
        if not is_tagged and sum(bool(page.expected[name]) for page in given) >= _LEAST_TO_TRUST:
            rules = learn_rules(name, given)
            if rules and rules[0].kind in SHAPES and is_exact(name, rules[0], given):
                found[name] = rules
    return found


def _trials(name: str, lesson: Lesson, pages: list[CorrectedPage]) -> Iterator[Lesson]:
    """The lesson with one more field, in each way in which that can be read."""
    if name in LABELLED_FIELDS:
        yield replace(lesson, fields=[*lesson.fields, name])
    if name in RULED_FIELDS:
        rules = learn_rules(name, [page for page in pages if name in page.expected])
        yield replace(lesson, rules=lesson.rules | {name: rules})


def _costs(pages: list[CorrectedPage], lessons: list[Lesson]) -> Counter[str]:
    costs: Counter[str] = Counter()
    for page in pages:
        article = _article(page, lessons)
        if article.status != "ok" and page.expected["status"] == "ok":  # a wrong verdict hides fields that may be right
            article = replace(_article(page, lessons, assume_article=True), status=article.status)
        # To lose a wrong value without finding the right one is not worth a lesson.
        costs.update({name: min(one, Grade.MISSING) for name, one in grades(article, page.expected).items()})
    return costs


def _article(page: CorrectedPage, lessons: list[Lesson], assume_article: bool = False) -> Article:
    reading = taught_reading(page.untaught, lessons)
    reading.options = replace(reading.options, assume_article=assume_article)
    return assemble(reading)


def _chains(page: CorrectedPage) -> Iterator[Chain]:
    """The page's blocks as one chain, and each of its names and dates as another."""
    untaught, expected = page.untaught, page.expected
    yield lesson_attributes(untaught.labelling), page.labels
    yield place_attributes(untaught.labelling), page.labels  # so that it holds whatever a later model makes of them
    for name in name_parts(untaught, [position for position, label in enumerate(page.labels) if label == BYLINE]):
        yield [name.attributes], [BYLINE if any(is_named(name.value, one) for one in expected["author"]) else BEFORE]
    for date in date_parts(untaught) if "date" in expected else ():
        yield [date.attributes], [DATE if is_right("date", date.value, expected) else BEFORE]


def _unteachable(page: CorrectedPage, models: list[list[Lesson]]) -> set[str]:
    """A value that none of the models gives, which may have made the export, is the user's."""
    given = page.expected.get("unteachable", {})
    articles = [_article(page, lessons) for lessons in models] if given else []
    return {name for name, value in given.items() if all(comparable(getattr(one, name)) != value for one in articles)}
