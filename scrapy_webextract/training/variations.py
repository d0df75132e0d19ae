"""Other forms of a labelled page, so that the model leans on no single kind of evidence.

The changes, by name:
- bare: no metadata. untagged: none of the scholarly kind.
- nameless: no class names or landmarks. no-h1: some other element stands for it.
- no-author, no-date, no-abstract: that field is gone. unheaded: the abstract's heading is.
- small: little is left but the article. hollow: it is gone.
- unfilled: the article is gone, as before scripts have run, but its metadata is there.
- no-layout, no-segmentation, no-structure, no-prelabels: that evidence is not gathered.
"""

import random
from bisect import bisect_left
from collections.abc import Collection

from scrapy_webextract.core.features.evidence import Evidence
from scrapy_webextract.core.features.prelabels import ABSTRACT, BETWEEN, BODY, BYLINE, DATE, TITLE
from scrapy_webextract.core.fields.citation.locator import page_range
from scrapy_webextract.core.metadata import Metadata
from scrapy_webextract.core.metadata.names import SCHOLARLY_PREFIXES
from scrapy_webextract.core.options import Options
from scrapy_webextract.core.page import Page, build_page
from scrapy_webextract.core.page.elements import CapturedElement
from scrapy_webextract.core.page.model import ARTICLE, ASIDE, FOOTER, HEADER, HEADING, MAIN, NAV, TIME
from scrapy_webextract.core.text import squeezed, tokens
from scrapy_webextract.core.text.words import CUES
from scrapy_webextract.training.alignment import UNKNOWN, align
from scrapy_webextract.training.examples import Example, Expected, is_paper

_FIELDS = ("title", "author", "date", "abstract")
_REMOVALS = frozenset(("no-author", "no-date", "no-abstract", "unheaded", "small", "hollow", "unfilled"))


def plan_changes(example: Example, changes: Collection[str]) -> tuple[set[int], Expected]:
    """The indices of the blocks that the changes remove, and what is to be expected of the rest."""
    expected: Expected = example.expected | {"paper": is_paper(example.expected)}
    if expected["paper"] and expected["kind"] == "article" and "work_type" not in example.expected:
        expected = _as_tagged(Metadata(build_page(example.document()))) | expected
    if "bare" in changes or "untagged" in changes:
        for name in set(_FIELDS) - set(expected.get("visible", _FIELDS)):
            if expected.get(name):
                del expected[name]
    if _REMOVALS.isdisjoint(changes):
        return set(), expected
    evidence = varied(example, {"bare"}.intersection(changes), set())
    return _unwanted(evidence, expected, changes, random.Random(expected["id"])), expected


def _as_tagged(metadata: Metadata) -> Expected:
    """A citation that nobody labelled is taken from the page's tags, to teach pages that lack them."""
    tagged = {name: metadata.claims(name).get("citation", [""])[0] for name in ("journal", "volume", "issue", "pages")}
    tagged["pages"] = page_range(tagged["pages"], metadata.claimed("last_page")) or ""
    if not metadata.claims("meeting") and tagged["journal"]:
        tagged["work_type"] = "journal-article"
    return {name: value for name, value in tagged.items() if value}


def varied(example: Example, changes: Collection[str], gone: set[int]) -> Evidence:
    page = build_page(example.document())
    if "bare" in changes:
        page.metas, page.scripts, page.title = [one for one in page.metas if one[0].tag != "meta"], [], ""
        page.properties = [one for one in page.properties if one[0].tag != "meta"]
    if "untagged" in changes:
        prefixes = (*SCHOLARLY_PREFIXES, "dc", "bepress")
        page.metas, page.scripts = (
            [one for one in page.metas if not one[0].get("name").lower().startswith(prefixes)],
            [],
        )
    if "no-date" in changes:
        page.url = None
    if "no-layout" in changes:
        page.has_layout = False
        for block in page.blocks:
            block.box = None
    if "unfilled" in changes and len(page.title) % 2:
        page.metas = [meta for meta in page.metas if "title" not in str(meta[0].attrs.values()).lower()]
    if gone:
        _remove(page, gone)
    if "no-h1" in changes:
        tag = random.Random(len(page.nodes)).choice(("h2", "h3", "div", "p"))
        for node in [node for node in page.nodes if node.tag == "h1"]:
            node.tag = tag
            for block in page.blocks[node.start : node.end] if tag in ("div", "p") else ():
                block.within &= ~HEADING
    if "nameless" in changes:
        for node in page.nodes:
            node.classes, node.element = "", CapturedElement(node.tag, {"href": node.get("href")})
        for block in page.blocks:
            block.within &= ~(ARTICLE | MAIN | NAV | HEADER | FOOTER | ASIDE)
    without = next((part for part in ("segmentation", "structure", "prelabels") if f"no-{part}" in changes), None)
    return Evidence(page, Options(), without)


def _unwanted(evidence: Evidence, expected: Expected, changes: Collection[str], chance: random.Random) -> set[int]:
    """The indices of the blocks to remove. `expected` is changed to match."""
    labels = dict(zip((seen.block.index for seen in evidence.seen), align(evidence, expected), strict=True))
    blocks = evidence.page.blocks

    def labelled(*wanted: int) -> list[int]:
        return [index for index, label in labels.items() if label in wanted]

    gone: set[int] = set()
    if "no-author" in changes and expected.get("author"):
        names = [squeezed(name) for name in expected["author"][:30]]
        if expected["paper"]:  # its citation names them by their family names
            names += [word for name in expected["author"][:3] for word in tokens(name)[-1:] if len(word) > 3]
        gone.update(
            labelled(BYLINE),
            (b.index for b in blocks if len(b.text) < 600 and any(n in squeezed(b.text) for n in names)),
        )
        expected["author"] = None
    if "no-date" in changes and expected.get("date"):
        for block in blocks:
            found = [one.value for one in evidence.dates.find(block.text)] if len(block.text) < 600 else []
            is_stamped = labels.get(block.index) == UNKNOWN or any(node.within & TIME for _, node in block.runs)
            if is_stamped or any(
                value.startswith(date) or date.startswith(value) for value in found for date in expected["date"]
            ):
                gone.add(block.index)
        expected["date"] = None
    if "no-abstract" in changes and expected.get("abstract") and not expected.get("abstract_alt"):
        text = " ".join(tokens(expected["abstract"]))
        gone.update(
            labelled(ABSTRACT),
            (c.block.index for c in evidence.seen if len(c.words) > 8 and " ".join(c.words[2:9]) in text),
        )
        expected["abstract"] = None
    if "unheaded" in changes:
        gone.update(s.block.index for s in evidence.seen if s.is_label and s.opening & CUES["abstract keywords"])
    if "small" in changes:
        body = labelled(BODY)[: chance.choice((0, 3, 6) if expected["paper"] else (2, 3, 4, 6))]
        others = [b.index for b in blocks if len(b.text) < 60 and labels.get(b.index) not in (BODY, UNKNOWN, BETWEEN)]
        abstract = labelled(ABSTRACT)
        kept = {
            *labelled(TITLE, BYLINE, DATE),
            *abstract,
            *body,
            *others[: chance.randrange(8)],
            *others[::-1][: chance.randrange(4)],
        }
        kept.update(index - 1 for index in (*abstract[:1], *labelled(DATE)) if len(blocks[index - 1].text) < 20)
        gone.update(set(range(len(blocks))) - kept)
        for name in ("journal", "volume", "issue", "pages", "work_type"):
            expected.pop(name, None)
        expected["body"] = "\n\n".join(blocks[index].text for index in body) or None
    if "hollow" in changes or "unfilled" in changes:
        article = labelled(TITLE, ABSTRACT, BODY)
        gone.update(
            range(min(article, default=0), max(article, default=len(blocks)) + 1), labelled(BYLINE, DATE, UNKNOWN)
        )
        if "unfilled" in changes:
            expected["body"] = None
            return gone
        for name in expected.keys() - {"paper"}:
            del expected[name]
        expected["kind"] = "other"
    for name, label in (("title", TITLE), ("author", BYLINE), ("date", DATE)):
        if expected.get(name) and not gone.isdisjoint(labelled(label)):
            del expected[name]  # it shared a block with what is gone
    return gone


def _remove(page: Page, gone: set[int]) -> None:
    kept = [block.index for block in page.blocks if block.index not in gone]
    page.blocks = [page.blocks[index] for index in kept]
    for index, block in enumerate(page.blocks):
        block.index = index
    for node in page.nodes:
        node.start, node.end = bisect_left(kept, node.start), bisect_left(kept, node.end)
    page.images = [(node, bisect_left(kept, index)) for node, index in page.images if index not in gone]
    page.links, page.inputs, page.properties = [], [], []
