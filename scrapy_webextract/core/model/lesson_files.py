"""A user's model: a zip of one JSON file of lessons, in which everything goes by name."""

import re
from dataclasses import asdict, fields
from functools import lru_cache
from pathlib import Path
from typing import Any, Final
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from scrapy_webextract.core.features.columns import Column
from scrapy_webextract.core.features.prelabels import LABELS
from scrapy_webextract.core.model.crf import NEVER, Crf, read_crfsuite
from scrapy_webextract.core.model.files import ModelError, open_archive, write_archive
from scrapy_webextract.core.model.lessons import LABELLED_FIELDS, RULED_FIELDS, Lesson
from scrapy_webextract.core.model.rules import CONSTANT, INSTALLED, SHAPES, Rule
from scrapy_webextract.core.text import squeezed

_VERSION: Final = 2
_HEAVIEST: Final = 1000.0  # no training gives such a weight
# Format 1 wrote a name's cues as bits, in this order.
_FORMAT_1_CUES: Final = """title abstract keywords highlights references back introduction part by author editor credit
    source role published online issue updated history submitted copyright comments related share signup consent shop
    cite affiliation listing about"""
_CUE_BITS: Final = re.compile(r"(name-(?:label|trailer)=)(\d{1,10})")
_WORDS: Final = re.compile(r"(?:first|(?:name|date)-(?:before|two-before|after|heading))=\[")
_WORD: Final = re.compile(r"(?<=')\w+(?=')")


def load_lessons(path: str) -> list[Lesson]:
    """Raises ModelError. The file is read again only when it has changed."""
    try:
        stat = Path(path).stat()
    except OSError as error:
        raise ModelError(f"The model {path} cannot be read: {error.strerror or error}") from error
    return _read(Path(path), (stat.st_ino, stat.st_size, stat.st_mtime_ns))


def save_lessons(lessons: list[Lesson], path: Path) -> None:
    """An earlier model at that path survives a full disk."""
    unfinished = path.with_name(f".{path.name}.unfinished")
    try:
        manifest = {"version": _VERSION, "lessons": [_written(lesson) for lesson in lessons]}
        write_archive(unfinished, manifest, {}, ZIP_DEFLATED)
        unfinished.replace(path)
    except OSError as error:
        raise ModelError(f"The model {path} cannot be written: {error.strerror or error}") from error
    finally:
        unfinished.unlink(missing_ok=True)


@lru_cache(maxsize=8)
def _read(file: Path, _state: tuple[int, int, int]) -> list[Lesson]:
    with open_archive(file) as (manifest, archive):
        version = manifest["version"]
        if version not in (1, _VERSION):
            raise ModelError(f"The model {file} has format version {version!r}; this release reads 1 and {_VERSION}")
        if "block features" in manifest:
            raise ModelError(f"The model {file} is one to install, not one that `webextract train` made")
        entries = _all_of(dict, manifest["lessons"])
        if version == 1:
            return _of_format_1(entries, archive)
        return [_lesson(entry, _crf(entry["weights"], entry["transitions"])) for entry in entries]


def _written(lesson: Lesson) -> dict[str, Any]:
    return {
        "template": sorted(lesson.template),
        "fields": lesson.fields,
        "weights": _by_label(lesson.crf.names, lesson.crf.weights),
        "transitions": _by_label(list(LABELS), lesson.crf.transitions),
        "rules": {name: [asdict(rule) for rule in rules] for name, rules in lesson.rules.items()},
        "knows lxml": lesson.knows_lxml,
    }


def _by_label(names: list[str], weights: Column) -> dict[str, dict[str, float]]:
    return {
        name: {label: round(weight, 5) for label, weight in zip(LABELS, row, strict=True) if weight}
        for name, row in zip(names, weights.tolist(), strict=True)
    }


def _crf(weights: Any, transitions: Any) -> Crf:
    """A label that the model has gained since is one that the lesson never saw."""
    moves = _matrix([transitions.get(label, {}) for label in LABELS])
    unseen = [column for column, label in enumerate(LABELS) if label not in transitions]
    moves[unseen, :] = moves[:, unseen] = NEVER
    return _checked_crf(list(weights), _matrix(list(weights.values())), moves)


def _matrix(rows: list[Any]) -> Column:
    matrix = np.zeros((len(rows), len(LABELS)))
    for number, row in enumerate(rows):
        for label, weight in row.items():
            matrix[number, LABELS.index(label)] = _all_of(float, [weight])[0]
    return matrix


def _checked_crf(names: list[str], weights: Column, transitions: Column) -> Crf:
    if not ((abs(weights) < _HEAVIEST).all() and (abs(transitions) < _HEAVIEST).all()):
        raise ValueError("a weight is out of all bounds")
    return Crf(names, weights.astype(np.float32), transitions.clip(NEVER, -NEVER).astype(np.float32))


def _lesson(entry: Any, crf: Crf) -> Lesson:
    rules = entry["rules"]
    if not (set(_all_of(str, entry["fields"])) <= set(LABELLED_FIELDS) and set(rules) <= set(RULED_FIELDS)):
        raise ValueError("no lesson decides such a field")
    read = {name: [_rule(one) for one in _all_of(dict, listed)] for name, listed in rules.items()}
    return Lesson(frozenset(_all_of(str, entry["template"])), entry["fields"], crf, read, bool(entry["knows lxml"]))


def _rule(entry: Any) -> Rule:
    example = Rule("")
    rule = Rule(*[_all_of(type(getattr(example, one.name)), [entry[one.name]])[0] for one in fields(Rule)])
    if rule.kind not in (CONSTANT, INSTALLED, *SHAPES) or not 0 <= rule.confidence <= 1:
        raise ValueError("no such rule")
    return rule


def _all_of(kind: Any, values: Any) -> list[Any]:
    if not isinstance(values, list) or any(type(value) is not kind for value in values):
        raise TypeError(f"not a list of {kind}")
    return values


def _of_format_1(entries: list[Any], archive: ZipFile) -> list[Lesson]:
    """Such a file also holds a copy of the model of its day, which is only checked for damage."""
    crfs = {name: read_crfsuite(archive.read(name)) for name in archive.namelist() if name.endswith(".crfsuite")}
    if archive.testzip():
        raise ValueError("a member is damaged")
    lessons: list[Lesson] = []
    for number, entry in enumerate(entries):
        crf = crfs[f"lesson-{number}.crfsuite"]
        crf = _checked_crf([_renamed(name) for name in crf.names], crf.weights, crf.transitions)
        lesson = _lesson(entry | {"rules": {}, "knows lxml": True}, crf)
        # In that format a lesson replaced an earlier one for the same template.
        lessons = [*[earlier for earlier in lessons if earlier.template != lesson.template], lesson]
    return lessons


def _renamed(attribute: str) -> str:
    """With its cues by name, and its words folded as they are now."""
    if found := _CUE_BITS.fullmatch(attribute):
        cues = [name for bit, name in enumerate(_FORMAT_1_CUES.split()) if int(found[2]) >> bit & 1]
        return found[1] + " ".join(sorted(cues))
    return _WORD.sub(lambda word: squeezed(word[0]), attribute) if _WORDS.match(attribute) else attribute
