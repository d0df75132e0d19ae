"""`webextract train`"""

from argparse import Namespace

from scrapy_webextract.cli.evaluate import print_evaluation
from scrapy_webextract.core.options import Options
from scrapy_webextract.training.corrections import load_examples
from scrapy_webextract.training.user import Group, evaluate, teach


def run(arguments: Namespace) -> bool:
    output = arguments.output
    if output.exists() and output.samefile(arguments.items):
        raise ValueError(f"{output} holds the corrections, and would be overwritten")
    examples = load_examples(arguments.items, arguments.pages)
    groups = teach(examples, output, arguments.base)
    for group in groups:
        first = group.examples[0]
        print(f"{len(group.examples)} like {first.document().url or first.file}: {_outcome(group)}")
    print("\nOn the pages that it learnt from:")
    print_evaluation(evaluate(examples, Options(model=str(output))))
    print(f"\nTo use the model, set WEBEXTRACT_MODEL or --model to {output}")
    return all(group.lesson or not group.faults for group in groups)


def _outcome(group: Group) -> str:
    learnt = group.lesson.fields if group.lesson else []
    left = sorted(group.faults.keys() - set(learnt))
    told = [f"{what} {', '.join(names)}" for what, names in (("learnt", learnt), ("could not learn", left)) if names]
    return "; ".join(told) or "read right already"
