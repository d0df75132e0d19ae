"""The `webextract` command. Each subcommand is imported only when it runs."""

import gc
import importlib
import os
import sys
from collections.abc import Sequence
from io import TextIOWrapper
from types import ModuleType

ALL_READ, SOME_UNREAD, UNUSABLE, INTERRUPTED, PIPE_CLOSED = 0, 1, 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _imported("arguments").build_parser().parse_args(argv)
    if isinstance(sys.stdout, TextIOWrapper):  # a page's text must not stop a report in an ASCII locale
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        succeeded = _imported(arguments.command).run(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
        return PIPE_CLOSED
    except (OSError, ValueError) as error:
        print(f"webextract {arguments.command}: {error}", file=sys.stderr)
        return UNUSABLE
    return ALL_READ if succeeded else SOME_UNREAD


def _imported(module: str) -> ModuleType:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy would start a thread for each core, and use none
    # Modules live until the end, so the collector need not go through them, now or at exit.
    gc.disable()
    try:
        return importlib.import_module(f"{__name__}.{module}")
    finally:
        gc.freeze()
        gc.set_threshold(50_000)
        gc.enable()
