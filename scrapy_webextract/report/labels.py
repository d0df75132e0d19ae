"""What the model made of each block, and the candidates that it ranked for each field."""

from typing import Any

from scrapy_webextract.core.extraction import Analysis
from scrapy_webextract.core.features.prelabels import LABELS
from scrapy_webextract.core.fields.date.mentions import Mention
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.model.labelling import Labelling
from scrapy_webextract.report.markup import (
    Content,
    Markup,
    chip,
    meter,
    row,
    section,
    selector,
    shortened,
    table,
    tag,
)

_MOST_CANDIDATES = 4
_MOST_BLOCKS = 3000
_LEAST_MARGINAL = 0.1
_BOILERPLATE = ("before", "between", "after")
_RANKED = ("title", "author", "date", "abstract", "journal", "volume", "issue", "pages", "type")


def candidates_section(analysis: Analysis) -> Markup | None:
    reading = analysis.reading
    if not reading or analysis.article.status != "ok":
        return None
    rows = (
        row(
            None if rank else chip(name),
            _value(one.value),
            one.source,
            meter(one.probability),
            chosen=one is reading.taken.get(name),
        )
        for name in _RANKED
        for rank, one in enumerate(_ranked(name, reading)[:_MOST_CANDIDATES])
    )
    rankers = "a lesson or the boosted trees" if reading.taught else "the boosted trees"
    return section(
        "Candidates",
        f"The likeliest values for each field, as {rankers} rank them. A field whose best is unlikely is empty.",
        table(("Field", "Value", "Source", "Probability"), rows),
    )


def _ranked(name: str, reading: Reading) -> list[Candidate[Any]]:
    """Only what the reading itself weighed. Volume, issue and pages are ranked together."""
    if name in reading.rankings:
        return reading.rankings[name]
    return [one for one in reading.rankings.get("number", ()) if one.value[0] == name]


def _value(value: str | list[str] | tuple[str, str] | Mention) -> str:
    if isinstance(value, Mention):
        return value.value
    return shortened(value if isinstance(value, str) else value[1] if isinstance(value, tuple) else " · ".join(value))


def blocks_section(analysis: Analysis) -> Markup | None:
    blocks = analysis.page.blocks
    if not blocks:
        return None
    used_as: dict[int, list[Markup]] = {}
    for name, indices in analysis.blocks.items():
        for index in indices:
            used_as.setdefault(index, []).append(chip(name))
    columns: dict[str, dict[int, Any]] = {}
    if analysis.segmentation:
        columns["Region"] = {
            b.index: analysis.segmentation.region_of.get(b.index) if b.box else "not drawn" for b in blocks
        }
    if analysis.reading:
        columns["Pre-labels"], columns["CRF"] = _labels(analysis.reading.labelling)
    columns["Used as"] = used_as
    rows = (
        row(
            tag("span.note", str(block.index), id=f"block-{block.index}"),
            selector(block.node),
            shortened(block.text),
            *(column.get(block.index) for column in columns.values()),
            chosen=block.index in used_as,
        )
        for block in blocks
        if block.index < _MOST_BLOCKS or block.index in used_as
    )
    note = "The page's text in reading order."
    if analysis.reading:
        note += " Boilerplate is labelled before, between or after the fields; menu entries get no label."
        note += " The labels are the installed model's, before any lesson." if analysis.reading.taught else ""
    if len(blocks) > _MOST_BLOCKS:
        note += f" After the first {_MOST_BLOCKS:,} blocks, only those of fields are listed."
    return section("Blocks", note, table(("", "Element", "Text", *columns), rows))


def _labels(labelling: Labelling) -> tuple[dict[int, Content], dict[int, Content]]:
    """Pre-labels and likely labels, by the index of the block."""
    prelabels: dict[int, Content] = {}
    likely: dict[int, Content] = {}
    for seen, bits, marginals in zip(
        labelling.seen, labelling.evidence.allowed, labelling.marginals.tolist(), strict=True
    ):
        allowed = (label for bit, label in enumerate(LABELS) if bits >> bit & 1 and label not in _BOILERPLATE)
        prelabels[seen.block.index] = tag("span.note", " ".join(allowed))
        likely[seen.block.index] = [
            tag("div.marginal", chip(label), f" {marginal:.2f}")
            for marginal, label in sorted(zip(marginals, LABELS, strict=True), reverse=True)
            if marginal >= _LEAST_MARGINAL
        ]
    return prelabels, likely
