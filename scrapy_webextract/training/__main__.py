"""Trains the shipped model on a corpus, beside one model for each fold that leaves that fold out."""

import argparse
import shutil
from pathlib import Path

from scrapy_webextract.core.model.files import SHIPPED
from scrapy_webextract.training.captures import render_missing
from scrapy_webextract.training.composing import COMPOSED, compose
from scrapy_webextract.training.examples import read_corpus
from scrapy_webextract.training.invented import unpack
from scrapy_webextract.training.samples import choose_samples, is_to_be_rendered
from scrapy_webextract.training.stages import ALL, Training, model_file


def main() -> None:
    parser = argparse.ArgumentParser("python -m scrapy_webextract.training", description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of sets, each with gold.jsonl and pages/ID.html.gz")
    parser.add_argument("work", type=Path, help="a folder for the rendered pages, which are reused, and the models")
    parser.add_argument("--invented", type=Path, help="the archive of invented pages, to learn from too")
    parser.add_argument("--ship", action="store_true", help="replace the package's model with the new one")
    arguments = parser.parse_args()
    examples = [example for examples in read_corpus(arguments.corpus).values() for example in examples]
    if not examples:
        parser.error(f"{arguments.corpus} holds no set of labelled pages")
    captures, models = arguments.work / "captures", arguments.work / "models"
    models.mkdir(parents=True, exist_ok=True)
    examples += compose(examples, arguments.work / COMPOSED)
    examples += unpack(arguments.invented, arguments.work) if arguments.invented else []
    render_missing(list(filter(is_to_be_rendered, examples)), captures)
    training = Training(choose_samples(examples, captures))
    training.run()
    training.save(models)
    if arguments.ship:
        shutil.copyfile(model_file(models, ALL), SHIPPED)


if __name__ == "__main__":
    main()
