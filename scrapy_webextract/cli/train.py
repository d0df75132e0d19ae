"""`webextract train`"""

from argparse import Namespace

from scrapy_webextract.cli.evaluate import print_differences, print_scores
from scrapy_webextract.core.model.lesson_files import load_lessons, save_lessons
from scrapy_webextract.core.options import Options
from scrapy_webextract.training.corrections import load_examples
from scrapy_webextract.training.evaluation import Difference, evaluate
from scrapy_webextract.training.teaching import Group, teach


def run(arguments: Namespace) -> bool:
    output = arguments.output
    if output.exists() and output.samefile(arguments.items):
        raise ValueError(f"{output} holds the corrections, and would be overwritten")
    base = load_lessons(arguments.base) if arguments.base else []
    examples = load_examples(arguments.items, arguments.pages)
    groups = teach(examples, base)
    taught = {group.template for group in groups if group.lessons}
    kept = [lesson for lesson in base if lesson.template not in taught]  # the others are among the groups' own
    save_lessons(kept + [lesson for group in groups for lesson in group.lessons], output)
    evaluation = evaluate(examples, Options(model=str(output)))
    for group in groups:
        first = group.examples[0]
        own = [one for one in evaluation.differences if one.example in group.examples]
        print(f"{len(group.examples)} like {first.document().url or first.file}: {_outcome(group, own)}")
    print("\nOn the pages that it learnt from:")
    print_differences(evaluation.differences)
    print_scores(evaluation)
    print(f"\nTo use the model, set WEBEXTRACT_MODEL or --model to {output}")
    return not any(one.is_miss for one in evaluation.differences) and not any(group.unteachable for group in groups)


def _outcome(group: Group, differences: list[Difference]) -> str:
    missed = {one.name for one in differences if one.is_miss}
    outcomes = {
        "learnt": set(group.learnt) - missed,
        "partly learnt": set(group.learnt) & missed,
        "could not learn": missed - set(group.learnt),
        "not exactly as corrected:": {one.name for one in differences} - missed,
        "ignored, as no lesson can change them:": group.unteachable,
    }
    told = [f"{what} {', '.join(sorted(names))}" for what, names in outcomes.items() if names]
    return "; ".join(told) or "read right already"
