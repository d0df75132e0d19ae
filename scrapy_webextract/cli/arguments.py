"""The command line and its help."""

from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args

from scrapy_webextract.core.options import Glyph, Options
from scrapy_webextract.exporters import FORMATS

_EXIT_CODES = """exit codes:
  0    done
  1    done, but a page was failed or blocked (extract, inspect), a correction could not
       be learnt (train), or a field scored under --min-score (evaluate)
  2    a wrong argument, or a file, model or browser that cannot be used
  130  interrupted"""


class _ShowVersion(Action):
    def __call__(self, parser: ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version  # too slow to import for every run

        print(parser.prog, version("scrapy-webextract"))
        parser.exit()


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="webextract",
        description="Turn journal landing pages and web articles into records, with no per-site selectors.",
        epilog=_EXIT_CODES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str, *examples: str) -> ArgumentParser:
        shown = "".join(f"  webextract {name} {example}\n" for example in examples)
        return commands.add_parser(
            name,
            help=purpose,
            description=f"{purpose[0].upper()}{purpose[1:]}.",
            epilog=f"examples:\n{shown}\n{_EXIT_CODES}",
            formatter_class=RawDescriptionHelpFormatter,
        )

    _add_extract(command("extract", "write one row for each page", "page.html", "pages/ crawl.warc.gz -o library.bib"))
    _add_inspect(command("inspect", "write an HTML report on why a page gave its answer", "page.html -o report.html"))
    _add_train(command("train", "teach a model from corrected rows", "corrected.jsonl pages/ -o mine.model"))
    _add_evaluate(
        command("evaluate", "score a model against corrected rows", "corrected.jsonl pages/ --model mine.model")
    )
    return parser


def options_from(arguments: Namespace) -> Options:
    """Raises ValueError for a model that cannot be used, before any work is done."""
    given: dict[str, Any] = {f.name: value for f in fields(Options) if (value := getattr(arguments, f.name, None))}
    options = Options(**given)
    if options.method == "crf":
        from scrapy_webextract.core.extraction import check_models

        check_models(options)
    return options


def _add_extract(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="an HTML file, saved page, folder, WARC archive or URL; - or none for standard input",
    )
    add("-o", "--output", type=Path, metavar="FILE", help="where to write; for md a folder (default: standard output)")
    add("-f", "--format", choices=FORMATS, help="default: by the output's extension, or jsonl")
    add(
        "--encoding",
        choices=("utf-8", "utf-8-sig"),
        default="utf-8",
        help="of the output; Excel needs utf-8-sig to read a CSV file (default: utf-8)",
    )
    add("-j", "--jobs", type=_positive, metavar="N", help="processes to use (default: one for each core)")
    add("-q", "--quiet", action="store_true", help="show no progress bar and no summary")
    add("--render", action="store_true", help="lay each page out in Chromium and run its scripts")
    add("--body-format", choices=("text", "markdown"), help="default: text")
    _add_loading(parser)
    _add_options(parser)


def _add_inspect(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="INPUT", help="an HTML file, saved page or URL; - for standard input")
    add("-o", "--output", type=Path, default=Path("report.html"), metavar="FILE", help="default: report.html")
    add("--no-render", dest="render", action="store_false", help="use no browser: the report has no screenshot")
    add("--glyph", choices=get_args(Glyph), help="the shape that blocks are redrawn as (default: cross)")
    _add_loading(parser)
    _add_options(parser)


def _add_train(parser: ArgumentParser) -> None:
    _add_examples(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="the model file to write")
    parser.add_argument("--base", metavar="FILE", help="a model whose lessons the new one keeps")


def _add_evaluate(parser: ArgumentParser) -> None:
    _add_examples(parser)
    parser.add_argument(
        "--min-score", type=_share, default=0.0, metavar="SHARE", help="exit with 1 if a field scores less, from 0 to 1"
    )
    _add_options(parser)


def _add_examples(parser: ArgumentParser) -> None:
    parser.add_argument(
        "items", type=Path, metavar="ITEMS", help="an export, as JSON Lines, CSV or .xlsx, whose rows are right"
    )
    parser.add_argument(
        "pages", type=Path, metavar="PAGES", help="a folder of saved pages, by WEBEXTRACT_SAVE_PAGES or a browser"
    )


def _add_loading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading pages").add_argument
    add("--url", help="the address that a single file, or standard input, came from")
    add("--charset", type=_encoding, help="the encoding of files, where it is not the one that they declare")
    add(
        "--online",
        action="store_true",
        help="let a rendered file or archived page load its styles and scripts from the network",
    )
    add("--timeout", type=_positive, default=30, metavar="SECONDS", help="for downloading a URL (default: 30)")


def _add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("extraction").add_argument
    add("--model", metavar="FILE", help="a model made by `webextract train` (default: the shipped one)")
    add(
        "--method",
        choices=("crf", "structure"),
        help="structure gives title and body alone, with no model (default: crf)",
    )
    add(
        "--assume-article",
        action="store_true",
        help="fill the fields even of a page that does not look like an article",
    )


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _share(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise ArgumentTypeError(f"{text!r} is not a number from 0 to 1")


def _encoding(name: str) -> str:
    from w3lib.encoding import http_content_type_encoding

    if not http_content_type_encoding(f"text/html; charset={name}"):
        raise ArgumentTypeError(f"{name!r} is not an encoding that browsers read")
    return name
