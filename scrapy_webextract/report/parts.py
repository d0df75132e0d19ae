"""The rest of the work: its figures and tables, and its references."""

from scrapy_webextract.core.extraction import Analysis
from scrapy_webextract.core.fields.body.exhibits import Exhibit, Exhibits
from scrapy_webextract.core.fields.body.extent import Extent
from scrapy_webextract.report.markup import Content, Markup, block_link, row, section, selector, shortened, table, tag

_MOST_REFERENCES = 500
_LONGEST_REFERENCE = 400  # characters


def exhibits_section(analysis: Analysis) -> Markup | None:
    blocks, used = analysis.page.blocks, analysis.blocks
    listed = analysis.reading.evidence.references if analysis.reading else None
    cited = set(listed.blocks) if listed else set()
    if not (analysis.article.body and (body := [blocks[i] for i in used.get("body", ()) if i not in cited])):
        return None
    title = blocks[used["title"][0]] if used.get("title") else None
    found = Exhibits(Extent(analysis.page, body, title, {*used.get("abstract", ()), *cited})).found
    rows = (
        row(selector(one.node), _holdings(one), shortened(" ".join(text.text for text in one.texts)), _start(one))
        for one in found
    )
    note = "The body has them, with their captions and notes, when it is written as Markdown."
    headings = ("Element", "Holds", "Caption and notes", "At")
    return section("Figures and tables", note, table(headings, rows)) if found else None


def references_section(analysis: Analysis) -> Markup | None:
    if not (references := analysis.article.references):
        return None
    rows = (
        row(tag("span.note", str(number)), shortened(one["text"], _LONGEST_REFERENCE), tag("code", one["doi"]))
        for number, one in enumerate(references[:_MOST_REFERENCES], 1)
    )
    note = f"Entries: {len(references):,}, of which {sum(bool(one['doi']) for one in references):,} with a DOI."
    if len(references) > _MOST_REFERENCES:
        note += f" The first {_MOST_REFERENCES} are listed."
    return section("References", note, table(("", "Text", "DOI"), rows), id="references")


def _holdings(exhibit: Exhibit) -> str:
    held = [f"table, {len(one.rows)} × {max(map(len, one.rows), default=0)}" for one in exhibit.tables]
    if count := len(exhibit.images):
        held.append("image" if count == 1 else f"{count} images")
    return "; ".join(held) or "text"


def _start(exhibit: Exhibit) -> Content:
    return block_link([text.index for text in exhibit.texts[:1]] or [exhibit.start])
