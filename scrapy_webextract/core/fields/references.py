"""The entries of the work's reference list: their text and their DOIs."""

import re
from collections import Counter
from functools import lru_cache
from typing import Final

from scrapy_webextract.core.article import Reference
from scrapy_webextract.core.features.reference_list import ReferenceList, is_dated
from scrapy_webextract.core.metadata import Metadata, clean
from scrapy_webextract.core.metadata.names import REFERENCE_TAGS
from scrapy_webextract.core.page import Block, Node, Page
from scrapy_webextract.core.page.model import BUTTON, HIDDEN, LINK
from scrapy_webextract.core.page.source_markup import without_source_markup
from scrapy_webextract.core.text import plain, tokens
from scrapy_webextract.core.text.identifiers import doi_in_address, find_doi
from scrapy_webextract.core.text.words import table, words

_LONGEST_CONTROL: Final = 45  # characters
_SAMPLE: Final = 12  # entries
_OFTEN: Final = 3  # entries; a link's text or DOI that recurs so often belongs to the page, not to an entry
_BETWEEN_CONTROLS: Final = " \t[]|,;·•/"
_BACK_MARKS: Final = " \t↵↩↑^⇑\ufe0e\ufe0f"
_BACK_LINKS: Final = re.compile("(?:[a-z] )+")
_NUMBER: Final = re.compile(
    r"[\[［(（] ?\w{1,8} ?[\]］)）]\.?|\d{1,3}[a-z]?(?:[.)、．]|(?=\s|[A-Z][^\W\d]|[A-Z]\.))|[⁰¹²³⁴-⁹]+"
)


def read_references(
    page: Page, metadata: Metadata, found: ReferenceList | None, own_doi: str | None
) -> list[Reference]:
    references = _listed(page, found, own_doi) if found else _tagged(metadata)
    return list({(one["text"], one["doi"]): one for one in references if one["text"]}.values())


def _listed(page: Page, found: ReferenceList, own_doi: str | None) -> list[Reference]:
    entries = [_own_blocks(entry) for entry in found.entries]
    controls = _controls(entries[:_SAMPLE])
    texts = _unnumbered([_text(entry, controls) for entry in entries])
    linked = _linked_dois(page, found.entries)
    counts = Counter([doi.lower() for dois in linked for doi in dois])
    counts[(own_doi or "").lower()] = _OFTEN
    return [
        {
            "text": without_source_markup(text),
            "doi": _doi(text, entry, [doi for doi in dois if counts[doi.lower()] < _OFTEN]),
        }
        for entry, text, dois in zip(found.entries, texts, linked, strict=True)
    ]


def _own_blocks(entry: list[Block]) -> list[Block]:
    """Without a label before it, and without its controls and what follows them: counts, previews, abstracts."""
    if len(entry) == 1:
        return entry
    shown = [block for block in entry if not block.within & HIDDEN] or entry
    first = shown[0]
    is_label = len(first.text) < _LONGEST_CONTROL and (first.within & LINK or "label" in first.node.classes.lower())
    own = [] if is_label and len(shown) > 1 and is_dated(shown[1:]) else [first]
    has_year = is_dated(own)
    for block in shown[1:]:
        if not (own and _opens_with_control(block)):
            own.append(block)
            has_year = has_year or is_dated([block])
        elif has_year:
            break
    return own


def _opens_with_control(block: Block) -> bool:
    if "links" in block.node.classes.lower():
        return True
    text, node = block.runs[0]
    if node.within & (LINK | BUTTON) or text.strip() in ("[", "|") or text.rstrip().endswith(":"):
        text = text if len(block.runs) == 1 or len(text.strip()) > 1 else block.runs[1][0]
    elif len(text) > _LONGEST_CONTROL or " " not in text.strip():
        return False
    return len(text) <= _LONGEST_CONTROL and text.strip()[:1].isalpha() and _is_control(text)


def _controls(entries: list[list[Block]]) -> set[str]:
    """The wording with which several entries end, in whatever language."""
    labels = [label for entry in entries for label in _closing_links(entry[-1])]
    labels += [entry[-1].text for entry in entries if len(entry) > 1 and entry[-1].text.count(" ") > _OFTEN]
    return {label for label, count in Counter(labels).items() if count >= _OFTEN and _is_wording(label)}


def _unnumbered(texts: list[str]) -> list[str]:
    texts = [_BACK_LINKS.sub("", text, 1) if text.startswith("a b ") else text for text in texts]
    numbers = [_NUMBER.match(text) for text in texts]
    if 2 * numbers.count(None) >= len(texts):
        return texts
    return [text[one.end() :].lstrip(_BACK_MARKS) if one else text for text, one in zip(texts, numbers, strict=True)]


def _doi(text: str, entry: list[Block], linked: list[str]) -> str | None:
    """Words may be glued to a written DOI, and a link may lead to the whole issue."""
    if linked and ("10." not in text or text.endswith((linked[0], linked[0] + "."))):
        return linked[0]
    written = _written_doi(text, entry)
    lower = (written or "").lower()
    return next((doi for doi in linked if lower.startswith(doi.lower()) or doi.lower().startswith(lower)), written)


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


@lru_cache(maxsize=1024)
def _is_control(label: str) -> bool:
    name = " ".join(tokens(label.partition(" Times Cited")[0].partition("(")[0] or label))
    return not name or name in words("references", "controls") or name.endswith(table("references")["control_endings"])


def _is_wording(label: str) -> bool:
    return len(label) <= 2 * _LONGEST_CONTROL and "://" not in label and not any(char.isdigit() for char in label)


def _text(entry: list[Block], controls: set[str]) -> str:
    if len(entry) == 1:
        return _without_controls(entry[0], controls).replace("\t", " ").lstrip(_BACK_MARKS)
    parts = [_without_controls(block, controls) for block in entry if block.text not in controls]
    text = " ".join([part for part in parts if part]).lstrip(_BACK_MARKS).rstrip(" |")
    return text.replace(" ,", ",").replace(" .", ".").replace("( ", "(").replace(" )", ")")


def _without_controls(block: Block, controls: set[str]) -> str:
    text = block.text
    if not block.link_length and not block.runs[-1][1].within & BUTTON:
        return text
    for label in _closing_links(block):
        if label not in controls and (len(label) > _LONGEST_CONTROL or not _is_control(label)):
            break
        cut = text.rfind(label)
        if cut >= 0 and len(text) - cut - len(label) <= _LONGEST_CONTROL:
            text = text[:cut].rstrip(" \t[|,·•(" + _BACK_MARKS)
    return text if text.strip(_BETWEEN_CONTROLS) else ""


def _linked_dois(page: Page, entries: list[list[Block]]) -> list[list[str]]:
    dois: list[list[str]] = [[] for _ in entries]
    entry_at = {block.index: number for number, entry in enumerate(entries) for block in entry}
    settled = -1  # the entry that has a link to the DOI resolver itself
    for node, index in page.links_at(entries[0][0].index, entries[-1][-1].index + 2):
        # A link without text stands at the block after it, which may be the next entry's.
        number = entry_at.get(index - 1 if index >= node.holder.end else index, settled)
        if number == settled or "10." not in (href := node.get("href")):
            continue
        path, _, query = href.partition("?")
        if "doi.org/" in path and (doi := find_doi(path)):
            dois[number], settled = [doi], number
        elif "/10." in path and (doi := doi_in_address(path)):
            dois[number].append(doi)
        else:
            dois[number] += filter(None, [find_doi(value) for value in query.split("&") if "10." in value])
    return [found if len(found) < 2 else list(dict.fromkeys(found)) for found in dois]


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
    values = [value for name in REFERENCE_TAGS for value in metadata.tags.get(name, ())]
    return [
        {"text": without_source_markup(text), "doi": find_doi(text)}
        for text in [_spelt_out(clean(value)) for value in values]
    ]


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
