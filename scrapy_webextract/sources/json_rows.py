"""JSON Lines, also after an editor has spread a row over several lines or made an array of them."""

import json
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

logger = logging.getLogger(__name__)

_BETWEEN_VALUES = re.compile(r"(?:[\s,\[\]\ufeff\x1a]|(?:#|//).*)*+")
_DECODER = json.JSONDecoder(strict=False)


def json_values(text: str, path: Path) -> Iterator[Any]:
    position, line = 0, 1
    while (start := _BETWEEN_VALUES.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", position, start)
        try:
            value, position = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            if is_cut_off(text, start, error):
                logger.warning("%s ends in the middle of line %d, which is left out.", path, line)
                return
            raise ValueError(
                f"the row that begins on line {line} is not JSON"
                f" ({error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}); mend or remove it"
            ) from error
        yield value
        line += text.count("\n", start, position)


def is_cut_off(text: str, start: int, error: json.JSONDecodeError) -> bool:
    """As the export of a killed crawl is. A typing error stands further from the end, or before a closing brace."""
    is_at_end = error.msg.startswith("Unterminated") or len(text) - error.pos <= len("\\u000")
    return is_at_end and text[start] == "{" and "\n" not in text[start:] and "}" not in text[error.pos :][-1:]
