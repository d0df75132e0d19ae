"""Where to go on writing in a file that has rows: before an array's bracket, or a row that a killed crawl left half."""

import codecs
import csv
import json
import re
from collections.abc import Callable, Iterator, Mapping
from mmap import mmap
from typing import Any, NamedTuple

from scrapy_webextract.exporters.writer import Earlier
from scrapy_webextract.sources.json_rows import is_cut_off

Content = bytes | mmap
_BETWEEN_ELEMENTS = re.compile(r"\s*+,?\s*+")
_OUR_BIBTEX_ENTRY = re.compile(rb"@[a-z]*+(?:\{(?:\{.*+|[a-z0-9-]*+(?:,(?:\n  .*+)*+\n? ?)?))?")
_HALF_RIS_ENTRY = re.compile(rb"^(?:TY(?:(?!\nER ++-).)*+|T)\Z", re.DOTALL | re.MULTILINE)


class Ending(NamedTuple):
    length: int  # of the part to keep
    glue: bytes = b""  # what that part lacks at its end
    earlier: Earlier = Earlier(is_begun=True)


def ending_of(content: Content, options: Mapping[str, Any]) -> Ending:
    """`options` are the feed's. Raises ValueError if no row can be added to this content."""
    if not re.search(rb"[^\s\xef\xbb\xbf]", content):
        return Ending(0, earlier=Earlier())
    if options["format"] == "xml":
        raise ValueError("XML has no place for more rows")
    if content[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        if options["format"] != "csv" or "16" not in str(options.get("encoding")):
            raise ValueError("it is in UTF-16")
        return Ending(len(content))
    find = _ENDINGS.get(options["format"])
    return find(content, options) if find else Ending(len(content))


def _after_lines(content: Content, length: int, newline: bytes = b"\n") -> Ending:
    glue = newline if length and content[length - 1 : length] != b"\n" else b""
    return Ending(length, glue, Earlier(is_begun=length > 0))


def _json_lines(content: Content, _: Mapping[str, Any]) -> Ending:
    last = content.rfind(b"\n") + 1
    line = content[last:].decode("utf-8-sig", "replace")
    try:
        json.loads(line)
    except json.JSONDecodeError:
        if line.startswith("{"):
            return _after_lines(content, last)
    return _after_lines(content, len(content))


def _json_array(content: Content, _: Mapping[str, Any]) -> Ending:
    text = content[:].decode("latin-1")  # so that a position in the text is one in the file
    if not (opening := re.match(r"(?:\xef\xbb\xbf)?\s*+\[", text)):
        raise ValueError("it is not a JSON array")
    end, decoder = opening.end(), json.JSONDecoder(strict=False)
    while text[(start := _BETWEEN_ELEMENTS.match(text, end).end()) : start + 1] not in ("", "]"):  # type: ignore[union-attr]
        try:
            end = decoder.raw_decode(text, start)[1]
        except json.JSONDecodeError as error:
            if not is_cut_off(text, start, error):
                raise ValueError(f"line {error.lineno} of it is not JSON") from None
            start = len(text)
            break
    if text[start + 1 :].strip():
        raise ValueError("it goes on after the end of its JSON array")
    return Ending(end, earlier=Earlier(is_begun=True, has_rows=end > opening.end()))


def _table(content: Content, options: Mapping[str, Any]) -> Ending:
    ends, encoding = [0, 0], options.get("encoding") or "utf-8"
    dialect = {name: value for name, value in options["item_export_kwargs"].items() if hasattr(csv.excel, name)}

    def lines() -> Iterator[str]:
        for line in re.finditer(rb"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++", content):
            ends[1] = line.end()
            yield line[0].decode(encoding, "replace").lstrip("\ufeff")
        yield "\n"  # comes out as an empty row, unless a quotation is still open

    csv.field_size_limit(2**31 - 1)
    rows = csv.reader(lines(), **dialect)
    header = last = next(rows)
    newline = b"\r\n" if content[: ends[1]].endswith(b"\r\n") else content[ends[1] - 1 : ends[1]]
    if newline not in b"\r\n":  # there is nothing but a header, or the start of one
        return _after_lines(content, len(content), b"\r\n")._replace(earlier=Earlier(True, columns=header))
    row_start, is_open = 0, False
    ends[0] = ends[1]
    for cells in rows:
        if is_open := bool(cells):
            last, row_start, ends[0] = cells, ends[0], ends[1]
    if not (options["fields"] or {"input", "status"} & set(header)):  # someone else's table, which may be ragged
        is_open, last = False, header
    if is_open and newline in content[row_start:]:
        raise ValueError(f"the quotation mark before {last[-1][:40]!r} is never closed")
    is_half = is_open or (len(last) < len(header) and content[-1:] not in b"\r\n")
    ending = _after_lines(content, row_start if is_half else len(content), b"\r\n")
    return ending._replace(earlier=Earlier(True, columns=header))


def _bibtex(content: Content, _: Mapping[str, Any]) -> Ending:
    last = content.rfind(b"\n@") + 1
    entry = content[last:]
    is_open = entry.count(b"{") > entry.count(b"}") or b"{" not in entry
    return _after_lines(content, last if is_open and _OUR_BIBTEX_ENTRY.fullmatch(entry) else len(content))


def _ris(content: Content, _: Mapping[str, Any]) -> Ending:
    last = content.rfind(b"\nTY") + 1
    half = _HALF_RIS_ENTRY.search(content, last)
    return _after_lines(content, half.start() if half else len(content), b"\r\n")


_ENDINGS: dict[str, Callable[[Content, Mapping[str, Any]], Ending]] = {
    **dict.fromkeys(("jsonl", "jsonlines", "jl"), _json_lines),
    **dict.fromkeys(("json", "csl"), _json_array),
    "csv": _table,
    "bib": _bibtex,
    "ris": _ris,
}
