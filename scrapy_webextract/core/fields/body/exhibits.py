"""An article's figures and tables, each once, with its caption and notes."""

from bisect import bisect_left
from dataclasses import dataclass, field
from typing import Final

from scrapy_webextract.core.fields.body.captions import (
    Label,
    caption_texts,
    is_bare_label,
    is_control,
    label_of,
    mentioned,
    without_label,
)
from scrapy_webextract.core.fields.body.extent import Extent
from scrapy_webextract.core.fields.body.images import (
    leads_elsewhere,
    name_words,
    picture_name,
    pictures_among,
)
from scrapy_webextract.core.fields.body.tables import Table, content_of, distinct, holds_data, read_table
from scrapy_webextract.core.page import Block, Node
from scrapy_webextract.core.page.formulas import formula_of
from scrapy_webextract.core.page.model import CAPTION, FIGURE, FORM, HEADING, HIDDEN, NAV, PRE, QUOTE, TABLE
from scrapy_webextract.core.text import squeezed
from scrapy_webextract.core.text.words import words

_MOST_LEVELS: Final = 7  # between a caption and the element that holds its whole exhibit
_MOST_PARAGRAPHS: Final = 3  # of running text, in an element that is only named like an exhibit
_MOST_CAPTION_BLOCKS: Final = 3  # beside a picture that no markup calls a figure
_LONGEST_CREDIT: Final = 400  # characters, likewise
_MOST_NOTES: Final = 12
_OPENING: Final = 40  # characters, by which copies of a caption are known
_LEAD_IN: Final = 25  # blocks before the first paragraph in which its picture may stand


@dataclass(eq=False)
class Exhibit:
    node: Node
    start: int
    end: int
    label: Label | None = None
    place: int = 0  # the index of the block before which it is written
    texts: list[Block] = field(default_factory=list)  # its caption and notes
    tables: list[Table] = field(default_factory=list)
    images: list[Node] = field(default_factory=list)


class Exhibits:
    """`found` is in reading order. `covered` are the blocks that they and their copies take from the running text."""

    def __init__(self, extent: Extent) -> None:
        self.extent = extent
        self.page = page = extent.page
        labels = [(block, label_of(block)) for block in page.blocks if not block.within & (NAV | PRE)]
        self.labels = {block.index: label for block, label in labels if label and block.index not in extent.taken}
        self._labelled = list(self.labels)
        self._tables = [node for node in page.nodes if node.tag == "table" and node.end > node.start]
        self._table_indices = [node.index for node in self._tables]
        self._images = [node for node, _ in page.images]
        self._image_indices = [node.index for node in self._images]
        self._claimed: set[Node] = set()
        self.covered: set[int] = set()
        for index in {index for _, index in page.images if index < len(page.blocks)}:
            formulas = [formula_of(node) for _, node in page.blocks[index].runs]
            self._claimed.update([formula.picture for formula in formulas if formula and formula.picture])
        found = [*self._numbered(), *self._bare_tables(), *self._pictures(), *self._lone_captions()]
        # Thumbnails of all the figures often stand above the text.
        bare = [one for one in found if one.start < extent.first and one.images and not (one.texts or one.label)]
        if len(bare) > 1 or self.labels:
            found = [one for one in found if one.start >= extent.first or one.texts or one.tables]
        self.found = sorted(self._placed(_once(found)), key=lambda one: (one.place, one.node.index))

    def _numbered(self) -> list[Exhibit]:
        found = []
        for index, label in self.labels.items():
            block = self.page.blocks[index]
            if index in self.covered or index < self.extent.title:
                continue
            frame = self._frame(block.node, label)
            if frame is None and (block.cells or block.link_length > len(block.text) // 2):
                continue  # a mention, or an entry of a list of figures
            exhibit = self._read(frame, label) if frame else self._beside(block, label)
            if frame and frame.tag == "table":
                self._add_notes(exhibit)
            if exhibit.tables or exhibit.images or not all(is_bare_label(text) for text in exhibit.texts):
                found.append(exhibit)
        return found

    def _frame(self, inner: Node, label: Label | None) -> Node | None:
        """The outermost element around a node that is marked up as one exhibit."""
        frame = None
        for node in list(inner.lineage())[:_MOST_LEVELS]:
            if node.inline_in:
                continue
            if not self._may_be_frame(node, label):
                break
            if node.tag == "figure" or (node.tag == "table" and label) or (node.tag != "table" and _is_named(node)):
                frame = node
        if frame and label and not (self._inside(frame, self._tables) or self._inside(frame, self._images)):
            # Only the caption was named, so its picture or table is in the nearest element that has one.
            for node in list(frame.lineage())[1:3]:
                if not node.inline_in and self._may_be_frame(node, label) and not self._text_beside(node, frame):
                    frame = node
        return frame

    def _may_be_frame(self, node: Node, label: Label | None) -> bool:
        at, extent = bisect_left(self._labelled, node.start), self.extent
        while at < len(self._labelled) and self._labelled[at] < node.end:
            block = self.page.blocks[self._labelled[at]]
            if self.labels[block.index] != label and not block.within & TABLE and not block.link_length:
                return False
            at += 1
        if node.start <= extent.title < node.end or node.tag in ("body", "html", "article", "main"):
            return False
        if node.tag == "figure" or node.within & FIGURE:
            return True
        start, end = bisect_left(extent.indices, node.start), bisect_left(extent.indices, node.end)
        paragraphs = 0
        for at in range(start, end):
            block = self.page.blocks[extent.indices[at]]
            paragraphs += not block.within & CAPTION and (not block.within & TABLE or len(block.text) > _LONGEST_CREDIT)
            if paragraphs > _MOST_PARAGRAPHS:
                return False
        return end - start < len(extent.indices)

    def _text_beside(self, node: Node, inner: Node) -> bool:
        beside = self.page.blocks[node.start : inner.start] + self.page.blocks[inner.end : node.end]
        return any(
            one.within & HEADING or (one.index in self.extent.chosen and not one.within & TABLE) for one in beside
        )

    def _inside(self, frame: Node, nodes: list[Node]) -> list[Node]:
        at = bisect_left(self._table_indices if nodes is self._tables else self._image_indices, frame.index)
        inside = []
        while at < len(nodes) and _is_within(nodes[at], frame):
            inside.append(nodes[at])
            at += 1
        return inside

    def _read(self, frame: Node, label: Label | None) -> Exhibit:
        exhibit = Exhibit(frame, frame.start, frame.end, label)
        for node in self._inside(frame, self._tables):
            if not (exhibit.tables and _is_within(node, exhibit.tables[-1].node)):
                table = read_table(self.page, node)
                is_announced = label is not None and label[0] != "figure" and not table.has_inner_table
                exhibit.tables += [table] if holds_data(table, is_announced) else []
            self._claimed.add(node)
        cells = [cell for table in exhibit.tables for row in table.rows for cell in row]
        in_cells = {block.node for cell in cells for block in cell.blocks}
        exhibit.tables = distinct(exhibit.tables)
        blocks = self.page.blocks[frame.start : frame.end]
        exhibit.texts = caption_texts([one for one in blocks if (one.cells or [one])[0].node not in in_cells])
        images = [image for image in self._inside(frame, self._images) if image not in self._claimed]
        self._claimed.update(images)
        if not exhibit.tables:
            exhibit.images = pictures_among(images, bool(exhibit.texts))
        self.covered.update(range(frame.start, frame.end))
        return exhibit

    def _beside(self, block: Block, label: Label) -> Exhibit:
        """A caption that is a paragraph like any other. Its picture or table is found by itself."""
        end = block.index + 1
        if is_bare_label(block) and end < len(self.page.blocks) and not self.page.blocks[end].within & TABLE:
            end += end not in self.labels and (block.node.end > end or end not in self.extent.chosen)
        while end < len(self.page.blocks) and self.page.blocks[end].continues and end not in self.labels:
            if end in self.extent.chosen:
                break
            end += 1
        self.covered.update(range(block.index, end))
        return Exhibit(block.node, block.index, end, label, texts=caption_texts(self.page.blocks[block.index : end]))

    def _bare_tables(self) -> list[Exhibit]:
        found = []
        for node in self._tables:
            is_announced = any(
                self.labels.get(index, ("", ""))[0] == "table" for index in (node.start - 1, node.start - 2, node.end)
            )
            if node in self._claimed or not (is_announced or self.extent.covers(node, node.start)):
                continue
            if is_data(self.extent, node, is_announced):
                frame = self._frame(node, None) or node
                exhibit = self._read(
                    frame if frame.start not in self.covered else node, ("table", "") if is_announced else None
                )
                exhibit.label = None
                self._add_notes(exhibit)
                found.append(exhibit)
        return found

    def _add_notes(self, exhibit: Exhibit) -> None:
        """Lines under a table that open with a footnote's mark, or name its source."""
        for block in self.page.blocks[exhibit.end : exhibit.end + _MOST_NOTES]:
            is_marked = block.text.startswith(("*", "†", "‡", "Note", "Source", "注")) or block.runs[0][1].tag == "sup"
            if not is_marked or block.index in self.covered or block.within & (HEADING | TABLE):
                break
            exhibit.texts.append(block)
            self.covered.add(block.index)

    def _pictures(self) -> list[Exhibit]:
        found, extent = [], self.extent
        for image, index in self.page.images:
            if image in self._claimed:
                continue
            is_announced = any(self.labels.get(at) and at in self.covered for at in (index, index - 1))
            is_lead = max(extent.title, extent.first - _LEAD_IN) < index < extent.first
            if not (is_lead or extent.covers(image, index) or (is_announced and index > extent.first)):
                continue
            if extent.is_furniture(image) and not is_announced:
                continue
            frame = self._frame(image, None)
            if frame and frame.start not in self.covered and not self._holds_prose(frame):
                exhibit = self._read(frame, None)
            elif (exhibit_or_none := self._unframed(image, index, is_announced, is_lead)) is not None:
                exhibit = exhibit_or_none
            else:
                continue
            if exhibit.images and not (leads_elsewhere(exhibit.images[0]) and not exhibit.texts and not is_announced):
                found.append(exhibit)
            else:
                self.covered.difference_update(range(exhibit.start, exhibit.end))
        return found

    def _lone_captions(self) -> list[Exhibit]:
        """Of what Markdown cannot show: a drawing within the page, a video."""
        return [
            Exhibit(block.node, block.index, block.index + 1, texts=[block])
            for block in self.page.blocks[self.extent.first : self.extent.last]
            if block.within & (CAPTION | HIDDEN) == CAPTION
            and not (block.index in self.covered or block.index in self.extent.chosen)
            and not (is_control(block) or self.extent.is_furniture(block.node))
        ]

    def _holds_prose(self, frame: Node) -> bool:
        return any(block.within & (QUOTE | PRE) for block in self.page.blocks[frame.start : frame.end])

    def _unframed(self, image: Node, index: int, is_announced: bool, is_lead: bool) -> Exhibit | None:
        """A few plain lines that share an element with a picture are its caption; links make it a teaser."""
        branch = self.extent.branch(image)
        beside = (
            []
            if self.extent.holds_text(branch)
            else self.page.blocks[branch.start : min(branch.end, branch.start + _MOST_NOTES)]
        )
        beside = [block for block in beside if block.index not in self.covered or len(beside) == _MOST_NOTES]
        is_caption = len(beside) <= _MOST_CAPTION_BLOCKS and not any(
            block.within & (HEADING | FORM) or len(block.text) > _LONGEST_CREDIT or block.index in self.extent.taken
            for block in beside
        )
        is_teaser = any(block.link_length > len(block.text) // 2 and not is_bare_label(block) for block in beside)
        if not is_announced and (is_teaser or not is_caption or (is_lead and not beside)):
            return None
        if not is_announced and leads_elsewhere(image):
            return None
        texts = caption_texts(beside) if is_caption and not is_announced else []
        self.covered.update([block.index for block in texts])
        end = texts[-1].index + 1 if texts else index
        return Exhibit(image, index, end, texts=texts, images=pictures_among([image], is_announced))

    def _placed(self, exhibits: list[Exhibit]) -> list[Exhibit]:
        """One that the page keeps apart from the text comes after the paragraph that first mentions it."""
        extent = self.extent
        first_mention: dict[Label, int] = {}
        apart = [one for one in exhibits if one.label and not extent.first <= one.start <= extent.last]
        for index in extent.indices if apart else []:
            for label in mentioned(self.page.blocks[index].text) if index not in self.covered else []:
                first_mention.setdefault((label[0], label[1].rstrip("abcdefgh")), index + 1)
        for one in exhibits:
            one.place = one.start
        for one in apart:
            if one.label and (one.tables or one.images) and one.label in first_mention:
                one.place = first_mention[one.label]
        return exhibits


def is_data(extent: Extent, node: Node, is_announced: bool) -> bool:
    """Whether a table among the text is the article's, and holds data."""
    blocks = extent.page.blocks[node.start : node.end]
    if any(block.index in extent.taken or block.index == extent.title for block in blocks):
        return False
    if not is_announced and not extent.holds_text(node):
        linked = sum([block.link_length for block in blocks])
        if 2 * linked > sum([len(block.text) for block in blocks]) or node.within & HIDDEN or extent.is_furniture(node):
            return False
    table = read_table(extent.page, node)
    return holds_data(table, is_announced and not table.has_inner_table)


def _is_named(node: Node) -> bool:
    return not name_words(node.classes).isdisjoint(words("exhibits", "classes"))


def _is_within(node: Node, frame: Node) -> bool:
    while node.depth > frame.depth and node.parent:
        node = node.parent
    return node is frame


def _once(exhibits: list[Exhibit]) -> list[Exhibit]:
    """Of several copies the first that is shown stays, and takes from the others what it lacks."""
    kept: dict[object, Exhibit] = {}
    by_label = {one.label: one for one in reversed(exhibits) if one.label and not all(map(is_bare_label, one.texts))}
    for one in sorted(exhibits, key=lambda one: bool(one.node.within & HIDDEN)):
        is_thumbnail = one.label in by_label and not one.tables and all(map(is_bare_label, one.texts))
        first = kept.setdefault(_identity(by_label[one.label] if one.label and is_thumbnail else one), one)
        if first is not one:
            first.images = first.images or one.images
            if one.tables and not first.tables:
                first.tables, first.images, first.texts = one.tables, [], one.texts or first.texts
            elif sum([len(text.text) for text in one.texts]) > sum([len(text.text) for text in first.texts]):
                first.texts = one.texts if not first.tables else first.texts
    return list(kept.values())


def _identity(exhibit: Exhibit) -> object:
    if exhibit.label:  # an appendix may number its figures anew
        caption = " ".join([text.text[: 2 * _OPENING] for text in exhibit.texts[:2]])
        return exhibit.label, squeezed(without_label(caption))[:_OPENING]
    if exhibit.tables:
        return content_of(exhibit.tables[0])
    return picture_name(exhibit.images[0]) if exhibit.images else exhibit
