"""Checks on the journals spider's arguments. Each raises ValueError, with a message for the user."""

import inspect
import logging
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from tempfile import TemporaryFile

logger = logging.getLogger(__name__)

_NAMES = ("urls", "skip", "depth", "pages", "pdfs")
_SCRAPY_NAMES = ("start_urls", "allowed_domains")
_SLIP_LIKENESS = 0.75


def check_names(given: Iterable[str], spider_class: type) -> None:
    """A subclass may read arguments that it never declares, so only what looks like a slip is refused."""
    declared = {*dir(spider_class), *inspect.signature(spider_class).parameters, *_SCRAPY_NAMES}
    for name in given:
        if name in declared or name.startswith("_"):
            continue
        if meant := get_close_matches(name.lower(), _NAMES, 1, _SLIP_LIKENESS):
            raise ValueError(f"There is no argument {name}. Did you mean {meant[0]}?")
        logger.warning("The spider declares no argument %s. It has %s.", name, ", ".join(_NAMES))


def whole_number(name: str, value: object) -> int:
    if not str(value).isdecimal():
        raise ValueError(f"{name} must be a whole number, not {value!r}")
    return int(str(value))


def pdf_folder(name: str | Path) -> Path:
    """Absolute, so that a reference manager finds the files from wherever the library is."""
    try:
        folder = Path(name).expanduser().resolve()
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError) as error:
        raise ValueError(f"pdfs must be a folder that can be written to: {error}") from None
    return folder
