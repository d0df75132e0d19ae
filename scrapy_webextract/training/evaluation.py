"""Measuring a model against a user's corrected rows."""

from dataclasses import dataclass
from typing import Any

from tqdm import tqdm

from scrapy_webextract.core.extraction import extract_document
from scrapy_webextract.core.options import Options
from scrapy_webextract.training.examples import Example
from scrapy_webextract.training.grading import TEACHABLE, Grade, grades, options_for

_RECORD = ("title", "author", "date", "abstract")


@dataclass
class Difference:
    example: Example
    page: str  # its address, or else its file
    name: str
    got: Any
    wanted: Any
    is_miss: bool  # or too small to count as one


@dataclass
class Evaluation:
    scores: dict[str, tuple[float, int]]  # field -> the share that is right, and the pages judged
    differences: list[Difference]


def evaluate(examples: list[Example], options: Options) -> Evaluation:
    results: dict[str, list[bool]] = {name: [] for name in (*TEACHABLE, "record")}
    differences = []
    for example in tqdm(examples, "Extracting", disable=None, leave=False):
        article = extract_document(example.document(), options_for(example, options))
        graded = grades(article, example.expected)
        for name, grade in graded.items():
            results[name].append(is_right := grade <= Grade.NEAR)
            if grade is not Grade.EXACT:
                wanted, page = example.expected[name], article.url or str(example.file)
                wanted = wanted[0] if name == "date" and wanted else wanted
                differences.append(Difference(example, page, name, getattr(article, name), wanted, not is_right))
        if record := [graded[name] for name in _RECORD if name in graded]:
            results["record"].append(max(record) <= Grade.NEAR)
    scores = {name: (sum(rights) / len(rights), len(rights)) for name, rights in results.items() if rights}
    return Evaluation(scores, differences)
