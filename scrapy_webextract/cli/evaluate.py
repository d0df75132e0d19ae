"""`webextract evaluate`"""

from argparse import Namespace
from typing import Any

from scrapy_webextract.cli.arguments import options_from
from scrapy_webextract.training.corrections import load_examples
from scrapy_webextract.training.user import Evaluation, evaluate

_SHOWN_LENGTH = 200


def run(arguments: Namespace) -> bool:
    options = options_from(arguments)
    evaluation = evaluate(load_examples(arguments.items, arguments.pages), options)
    print_evaluation(evaluation)
    return all(share >= arguments.min_score for share, _ in evaluation.scores.values())


def print_evaluation(evaluation: Evaluation) -> None:
    for url, name, got, wanted in evaluation.misses:
        print(f"{url}: {name}\n  got:    {_shown(got)}\n  wanted: {_shown(wanted)}")
    print(f"{'field':<10}{'right':>8}{'pages':>8}")
    for name, (share, pages) in evaluation.scores.items():
        print(f"{name:<10}{share:>8.1%}{pages:>8}")


def _shown(value: Any) -> str:
    """As a literal, so that a page's control characters do not reach the terminal."""
    text = repr(value)
    return text if len(text) <= _SHOWN_LENGTH else f"{text[:_SHOWN_LENGTH]}…"
