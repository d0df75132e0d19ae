"""Could rendering help? The decision behind `WEBEXTRACT_RENDER = "auto"`."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.extraction import Analysis
from scrapy_webextract.core.features.hints import HINTS, Naming, names_of, naming_of
from scrapy_webextract.core.fields.authors.markup import UNFINISHED, promises_more_authors
from scrapy_webextract.core.page import Block, Node
from scrapy_webextract.core.page.model import ARTICLE, ASIDE, DIALOG, FOOTER, HEADER, HIDDEN, MAIN, NAV
from scrapy_webextract.core.text import squeezed, tokens
from scrapy_webextract.core.text.words import CUES, words

_SUBSTANTIAL = 500  # characters of body
_TEASER = 1500  # characters; a longer body is taken to be whole
_LINE = 60  # characters
_SURE = 0.4  # confidence
_BYLINE_REACH, _ABSTRACT_REACH = 12, 36  # blocks after the title
_TEMPLATE = re.compile(r"\{\{[^{}]+\}\}")
_ELLIPSES = ("…", "...", "…]", "...]")
_SLOT_TAGS = frozenset(("div", "span", "p", "section", "article", "main", "ul", "ol", "time", "address"))
_FOREIGN = sum(HINTS[name] for name in ("advert", "comment", "related", "share", "signup", "nav", "caption"))


def render_need(analysis: Analysis) -> str | None:
    """What is wanting on a page that was read from its plain HTML. None if a browser would add nothing."""
    page = analysis.page
    if page.has_layout or all("json" in kind for kind, _ in page.scripts):
        return None
    return next(_Gaps(analysis).found(), None)


def has_substance(article: Article) -> bool:
    return article.status == "ok" and bool(article.abstract or len(article.body or "") > _SUBSTANTIAL)


class _Gaps:
    def __init__(self, analysis: Analysis) -> None:
        self.page, self.article, self.reading = analysis.page, analysis.article, analysis.reading
        self.shown = {
            name: [self.page.blocks[n] for n in indices] for name, indices in analysis.blocks.items() if indices
        }
        self.title_index = self.shown["title"][0].index if "title" in self.shown else 0
        self.is_paper = bool(analysis.reading and analysis.reading.is_paper)
        self.has_long_body = len(self.article.body or "") > _TEASER

    def found(self) -> Iterator[str]:
        if self._is_shell():
            yield "shell"
        if any(map(self._is_placeholder_text, self._after_title(_ABSTRACT_REACH))):
            yield "placeholder"
        if self.article.status == "ok":
            if self._lacks_abstract():
                yield "abstract"
            if self._lacks("author", "address") or self._has_cut_authors():
                yield "author"
            if self._lacks("date", "time"):
                yield "date"
            if self._lacks_body():
                yield "body"

    def _is_shell(self) -> bool:
        article = self.article
        if article.status == "blocked":
            return True
        if self.has_long_body or ("abstract" in self.shown and self._is_sure("abstract")):
            return False
        # Meta tags may be complete on a page that shows nothing yet.
        if "title" not in self.shown or any(map(_is_mount_point, self._empty)):
            return True
        if article.status == "not_article":
            return sum(len(block.text) for block in self.page.blocks if not _is_frame(block.within)) < _TEASER
        if self.is_paper:
            return not (has_substance(article) or self._is_sure("author"))
        return len(article.body or "") <= _SUBSTANTIAL and not (article.body and self._is_sure("date"))

    def _is_placeholder_text(self, block: Block) -> bool:
        if block.within & HIDDEN or len(block.text) > _LINE or _hints(block.node) & _FOREIGN:
            return False
        said = tokens(block.text)
        phrases = UNFINISHED.within(said)
        if not phrases & UNFINISHED["waiting"]:
            return bool(_TEMPLATE.search(block.text))
        # "Loading metrics" is no sign, and "Loading" alone is one only while the text is short.
        is_bare = UNFINISHED.opening(said)[1] == len(said)
        return bool(phrases & UNFINISHED["article"]) or (is_bare and not self.has_long_body)

    def _lacks(self, name: str, tag: str) -> bool:
        """Whether an author or a date is wanting where one is to be expected."""
        if self._is_sure(name):
            return False
        is_absent = self.article.confidence[name] < _SURE / 2
        return (self.is_paper and is_absent) or self._has_slot(HINTS[name], tag, _BYLINE_REACH)

    def _lacks_abstract(self) -> bool:
        if (abstract := self.article.abstract) and (self._is_sure("abstract") or len(abstract) > _SUBSTANTIAL):
            return abstract.endswith(_ELLIPSES)
        has_heading = any(map(_is_abstract_heading, self._after_title(_ABSTRACT_REACH)))
        return has_heading or self._has_slot(HINTS["abstract"], "", _ABSTRACT_REACH)

    def _has_cut_authors(self) -> bool:
        shown = self.shown.get("author", [])
        # The rest may be there already: folded away, or in the meta tags.
        claims = self.reading.evidence.metadata.claims("author") if self.reading else {}
        tagged = max([len(claims.get(source, ())) for source in ("citation", "dc")])
        if not shown or any(block.within & HIDDEN for block in shown) or 1 < len(self.article.author) <= tagged:
            return False
        # The first byline only, with the short lines in and just after it.
        members, first = set(shown), min(block.index for block in shown)
        blocks = self.page.blocks
        byline = takewhile(
            lambda block: block in members or (len(block.text) < _LINE and blocks[block.index - 1] in members),
            blocks[first:],
        )
        return any(map(promises_more_authors, byline))

    def _lacks_body(self) -> bool:
        if self.has_long_body:
            return False
        end = 1 + max((block.index for name in ("abstract", "body") for block in self.shown.get(name, ())), default=-2)
        containers = (node for node in self._empty if node.holder is node and node.start > self.title_index)
        return (self.article.body or "").endswith(_ELLIPSES) or any(
            _is_named_body(node) or (node.start == end and _is_skeleton(node)) for node in containers
        )

    def _is_sure(self, name: str) -> bool:
        in_frame = name in self.shown and all(_is_frame(block.within) for block in self.shown[name])
        return bool(getattr(self.article, name)) and self.article.confidence[name] >= _SURE and not in_frame

    def _has_slot(self, hint: int, tag: str, reach: int) -> bool:
        """Whether an empty element near the title is named for a field."""
        before, after = self.title_index - 3, self.title_index + reach
        first = self.page.blocks[before].runs[0][1].index if before >= 0 else 0
        last = self.page.blocks[after].runs[0][1].index if after < len(self.page.blocks) else len(self.page.nodes)
        return any(
            (node.tag == tag or _hints(node) & hint) and not _hints(node) & _FOREIGN
            for node in self._empty
            if first <= node.index <= last
        )

    def _after_title(self, reach: int) -> Iterator[Block]:
        blocks = self.page.blocks[self.title_index : self.title_index + reach]
        return (block for block in blocks if not _is_frame(block.within))

    @cached_property
    def _empty(self) -> list[Node]:
        """The elements that could hold a field and hold nothing."""
        filled: set[Node] = set()
        holders = (node for block in self.page.blocks for text, node in block.runs if not text.isspace())
        for holder in (*holders, *(image for image, _ in self.page.images)):
            filled.update(list(takewhile(lambda node: node not in filled, holder.lineage())))
        return [
            node
            for node in self.page.nodes
            if node not in filled and (node.tag in _SLOT_TAGS or "-" in node.tag) and not _is_frame(node.within)
        ]


def _is_frame(within: int) -> bool:
    """Whether something belongs to the site around the article."""
    return bool(within & (NAV | DIALOG) or (within & (HEADER | FOOTER | ASIDE) and not within & (ARTICLE | MAIN)))


def _hints(node: Node) -> int:
    return (Naming(f"{node.tag} {names_of(node)}") if "-" in node.tag else naming_of(node)).hints


def _is_mount_point(node: Node) -> bool:
    """Whether it is an element that frameworks build the whole page in."""
    name = node.tag if "-" in node.tag else node.get("id")
    return node.tag == "main" or squeezed(name) in words("unfinished", "mount_names")


def _is_named_body(node: Node) -> bool:
    return any(squeezed(name) in words("unfinished", "body_names") for name in names_of(node).split())


def _is_skeleton(node: Node) -> bool:
    names = naming_of(node).words
    return node.get("aria-busy") == "true" or not words("unfinished", "skeleton_names").isdisjoint(names)


def _is_abstract_heading(block: Block) -> bool:
    said = tokens(block.text[:_LINE])
    cues, length = CUES.opening(said)
    return bool(cues & CUES["abstract"]) and length == len(said) and not block.link_length
