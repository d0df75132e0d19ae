"""`webextract evaluate`"""

from argparse import Namespace
from typing import Any

from scrapy_webextract.cli.arguments import options_from
from scrapy_webextract.training.user import evaluate, load_examples

_SHOWN_LENGTH = 200


def run(arguments: Namespace) -> bool:
    options = options_from(arguments)
    evaluation = evaluate(load_examples(arguments.items, arguments.pages), options)
    for url, name, got, wanted in evaluation.misses:
        print(f"{url}: {name}\n  got:    {_shown(got)}\n  wanted: {_shown(wanted)}")
    print(f"{'field':<10}{'right':>8}{'pages':>8}")
    for name, (share, pages) in evaluation.scores.items():
        print(f"{name:<10}{share:>8.1%}{pages:>8}")
    return all(share >= arguments.min_score for share, pages in evaluation.scores.values() if pages)


def _shown(value: Any) -> str:
    """As a literal, so that a page's control characters do not reach the terminal."""
    text = repr(value)
    return text if len(text) <= _SHOWN_LENGTH else f"{text[:_SHOWN_LENGTH]}…"
