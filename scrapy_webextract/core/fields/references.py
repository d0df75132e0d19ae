"""The entries of the work's reference list: their text and their DOIs."""

import re
from collections import Counter
from functools import lru_cache
from typing import Final

from scrapy_webextract.core.article import Reference
from scrapy_webextract.core.features.reference_list import ReferenceList, is_dated
from scrapy_webextract.core.metadata import Metadata, clean
from scrapy_webextract.core.page import Block, Node, Page
from scrapy_webextract.core.page.model import BUTTON, HIDDEN, LINK
from scrapy_webextract.core.page.tex import without_tex
from scrapy_webextract.core.text import plain, tokens
from scrapy_webextract.core.text.identifiers import doi_in_address, find_doi
from scrapy_webextract.core.text.words import table, words

_LONGEST_CONTROL: Final = 45  # characters
_OFTEN: Final = 3  # entries; a link's text or DOI that recurs so often belongs to the page, not to an entry
_BETWEEN_CONTROLS: Final = " \t[]|,;·•/"
_BACK_MARKS: Final = " \t↵↩↑^⇑\ufe0e\ufe0f"
_NUMBER: Final = re.compile(
    r"[\[［(（] ?\w{1,8} ?[\]］)）]\.?|\d{1,3}[a-z]?(?:[.)、．]|(?=\s|[A-Z][^\W\d]|[A-Z]\.))|[⁰¹²³⁴-⁹]+"
)


def read_references(
    page: Page, metadata: Metadata, found: ReferenceList | None, own_doi: str | None
) -> list[Reference]:
    references = _listed(page, found, own_doi) if found else _tagged(metadata)
    return list({(one["text"], one["doi"]): one for one in references if one["text"]}.values())


def _listed(page: Page, found: ReferenceList, own_doi: str | None) -> list[Reference]:
    entries = found.entries
    labels = Counter([label for entry in entries for label in _closing_labels(entry)])
    controls = {
        label for label, count in labels.items() if _is_control(label) or (count >= _OFTEN and _is_wording(label))
    }
    texts = [_text(entry, controls).lstrip(_BACK_MARKS) for entry in entries]
    numbers = [_NUMBER.match(text) for text in texts]
    if 2 * sum(number is not None for number in numbers) > len(texts):
        texts = [
            text[number.end() :].lstrip(_BACK_MARKS) if number else text
            for text, number in zip(texts, numbers, strict=True)
        ]
    linked = _linked_dois(page, entries)
    counts = Counter([doi.lower() for dois in linked for doi in dois])
    references: list[Reference] = []
    for entry, text, dois in zip(entries, texts, linked, strict=True):
        own = [doi for doi in dois if counts[doi.lower()] < _OFTEN and doi.lower() != (own_doi or "").lower()]
        written = _written_doi(text, entry)
        # Words may be glued to a written DOI, and a link may lead to the whole issue.
        agreeing = [
            doi
            for doi in own
            if not written or written.lower().startswith(doi.lower()) or doi.lower().startswith(written.lower())
        ]
        references.append({"text": without_tex(text), "doi": agreeing[0] if agreeing else written})
    return references


def _closing_links(block: Block) -> list[str]:
    """The texts of the links and buttons with which a block ends, last first."""
    labels: list[str] = []
    last: Node | None = None
    for text, node in reversed(block.runs):
        if node.within & (LINK | BUTTON):
            while node.parent and node.parent.within & (LINK | BUTTON):
                node = node.parent
            if node is last:
                labels[-1] = text + labels[-1]
            else:
                labels.append(text)
            last = node
        elif text.strip(_BETWEEN_CONTROLS + "\n\r\xa0.()") and not node.within & HIDDEN:
            break
    return [plain(label).strip(_BETWEEN_CONTROLS) for label in labels]


def _closing_labels(entry: list[Block]) -> list[str]:
    return [label for block in entry for label in _closing_links(block)]


@lru_cache(maxsize=1024)
def _is_control(label: str) -> bool:
    name = " ".join(tokens(label.partition(" Times Cited")[0].partition("(")[0] or label))
    return not name or name in words("references", "controls")


def _is_wording(label: str) -> bool:
    return len(label) <= _LONGEST_CONTROL and "://" not in label and "10." not in label


def _text(entry: list[Block], controls: set[str]) -> str:
    parts: list[str] = []
    has_year = False
    is_hidden = all(block.within & HIDDEN for block in entry)
    for block in entry:
        if block.within & HIDDEN and not is_hidden:
            continue
        text = _without_controls(block, controls)
        is_control = (
            not text or (text.endswith(":") and _is_control(text)) or (bool(parts) and _opens_with_control(block))
        )
        if has_year and (is_control or (text.startswith("10.") and " " not in text)):
            break  # what follows the controls is theirs: counts, previews, a DOI for scripts
        has_year = has_year or is_dated([block])
        parts += [text] if text else []
    text = " ".join(parts).replace("\t", " ").strip()
    return text.replace(" ,", ",").replace(" .", ".").replace("( ", "(").replace(" )", ")") if len(parts) > 1 else text


def _opens_with_control(block: Block) -> bool:
    text, node = block.runs[0]
    text = text.strip()
    return (
        (bool(node.within & (LINK | BUTTON)) or " " in text)
        and 2 < len(text) <= _LONGEST_CONTROL
        and text[0].isalpha()
        and _is_control(text)
    )


def _without_controls(block: Block, controls: set[str]) -> str:
    text = block.text
    if len(text) < _LONGEST_CONTROL and not text.strip(_BACK_MARKS + _BETWEEN_CONTROLS[:1]):
        return ""
    for label in _closing_links(block):
        if label not in controls:
            break
        cut = text.rfind(label)
        if cut >= 0 and len(text) - cut - len(label) <= _LONGEST_CONTROL:
            text = text[:cut].rstrip(" \t[|,·•(" + _BACK_MARKS)
    return text if text is block.text or text.strip(_BETWEEN_CONTROLS) else ""


def _linked_dois(page: Page, entries: list[list[Block]]) -> list[list[str]]:
    dois: list[list[str]] = [[] for _ in entries]
    entry_at = {block.index: number for number, entry in enumerate(entries) for block in entry}
    for node, index in page.links:
        holder = node.holder
        # A link without text stands at the block after it, which may be the next entry's.
        number = entry_at.get(index - 1 if index >= holder.end else index)
        if number is None:
            continue
        path, _, query = node.get("href").partition("?")
        if "10." in path and (doi := find_doi(path) if "doi.org/" in path else doi_in_address(path)):
            dois[number].append(doi)
        elif "=10." in query or "doi" in query:
            dois[number] += filter(None, [find_doi(value) for value in query.split("&") if "10." in value])
    return [list(dict.fromkeys(found)) for found in dois]


def _written_doi(text: str, entry: list[Block]) -> str | None:
    for block in entry:
        if "10." in block.text and (doi := find_doi(text) or find_doi(block.text)):
            # A DOI may run over several elements, but what follows the one that holds it is no part of it.
            alone = [find_doi(run) for run, _ in block.runs if "10." in run] if len(block.runs) > 1 else []
            return next((one for one in alone if one and doi.startswith(one) and doi[len(one) :][:2].isalpha()), doi)
    for block in entry:
        for node in (block.node, block.node.parent):
            if node and (doi := find_doi(node.get("data-doi"))):
                return doi
    return None


def _tagged(metadata: Metadata) -> list[Reference]:
    values = [value for name in table("tags")["references"] for value in metadata.tags.get(name, ())]
    return [{"text": text, "doi": find_doi(text)} for text in [_spelt_out(clean(value)) for value in values]]


def _spelt_out(value: str) -> str:
    """A tag may hold its entry as `citation_title=...; citation_author=...`."""
    parts = re.split(r"(?:^|;)\s*citation_(\w{1,30})\s*=", value)
    if len(parts) == 1:
        return plain(value)
    fields: dict[str, list[str]] = {}
    for name, text in zip(parts[1::2], parts[2::2], strict=True):
        if text := text.strip(" ;."):
            fields.setdefault(name, []).append(text)
    if "firstpage" in fields:
        fields.setdefault("pages", ["-".join(fields["firstpage"][:1] + fields.get("lastpage", [])[:1])])
    named = [", ".join(fields[name]) for name in table("references")["parts"] if name in fields]
    return ". ".join(named or [parts[0]])
