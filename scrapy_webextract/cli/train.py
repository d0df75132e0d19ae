"""`webextract train`"""

import sys
from argparse import Namespace

from scrapy_webextract.training.user import load_examples, teach


def run(arguments: Namespace) -> bool:
    examples = load_examples(arguments.items, arguments.pages)
    teach(examples, arguments.output, arguments.base)
    print(
        f"Learnt from {len(examples)} pages. To use the model, set WEBEXTRACT_MODEL or --model to {arguments.output}",
        file=sys.stderr,
    )
    return True
