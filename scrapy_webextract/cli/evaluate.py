"""`webextract evaluate`"""

from argparse import Namespace
from typing import Any

from scrapy_webextract.cli.arguments import options_from
from scrapy_webextract.training.corrections import load_examples
from scrapy_webextract.training.evaluation import Difference, Evaluation, evaluate

_SHOWN_LENGTH = 200


def run(arguments: Namespace) -> bool:
    options = options_from(arguments)
    evaluation = evaluate(load_examples(arguments.items, arguments.pages), options)
    print_differences([one for one in evaluation.differences if one.is_miss])
    print_scores(evaluation)
    return all(share >= arguments.min_score for share, _ in evaluation.scores.values())


def print_differences(differences: list[Difference]) -> None:
    for one in differences:
        print(f"{one.page}: {one.name}\n  got:    {_shown(one.got)}\n  wanted: {_shown(one.wanted)}")


def print_scores(evaluation: Evaluation) -> None:
    print(f"{'field':<10}{'right':>8}{'pages':>8}")
    for name, (share, pages) in evaluation.scores.items():
        print(f"{name:<10}{share:>8.1%}{pages:>8}")


def _shown(value: Any) -> str:
    """As a literal, so that a page's control characters do not reach the terminal."""
    text = repr(value)
    return text if len(text) <= _SHOWN_LENGTH else f"{text[:_SHOWN_LENGTH]}…"
