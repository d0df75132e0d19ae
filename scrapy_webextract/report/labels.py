"""What the model made of each block, and the candidates that it ranked for each field."""

from typing import Any

from scrapy_webextract.core.extraction import Analysis
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.label.labelling import Candidate, Labelling
from scrapy_webextract.core.label.prelabels import LABELS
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


def candidates_section(analysis: Analysis) -> Markup | None:
    if not analysis.labelling or analysis.article.status != "ok":
        return None
    reading = Reading(analysis.labelling)
    ranked: dict[str, list[Candidate[Any]]] = {
        "title": reading.titles,
        "author": reading.authors,
        "date": reading.dates,
        "abstract": reading.abstracts,
    }
    rows = (
        row(None if rank else chip(name), _value(one.value), one.source, meter(one.probability))
        for name, candidates in ranked.items()
        for rank, one in enumerate(candidates[:_MOST_CANDIDATES])
    )
    return section(
        "Candidates",
        "The likeliest values for each field, as the boosted trees rank them. A field whose best is unlikely is empty.",
        table(("Field", "Value", "Source", "Probability"), rows),
    )


def _value(value: Any) -> str:
    return shortened(" · ".join(value) if isinstance(value, list) else getattr(value, "value", value))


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
    if analysis.labelling:
        columns["Pre-labels"], columns["CRF"] = _labels(analysis.labelling)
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
    if analysis.labelling:
        note += " Boilerplate is labelled before, between or after the fields; menu entries get no label."
    if len(blocks) > _MOST_BLOCKS:
        note += f" After the first {_MOST_BLOCKS:,} blocks, only those of fields are listed."
    return section("Blocks", note, table(("", "Element", "Text", *columns), rows))


def _labels(labelling: Labelling) -> tuple[dict[int, Content], dict[int, Content]]:
    """Pre-labels and likely labels, by the index of the block."""
    prelabels: dict[int, Content] = {}
    likely: dict[int, Content] = {}
    for clue, bits, marginals in zip(
        labelling.clues, labelling.evidence.allowed, labelling.marginals.tolist(), strict=True
    ):
        allowed = (label for bit, label in enumerate(LABELS) if bits >> bit & 1 and label not in _BOILERPLATE)
        prelabels[clue.block.index] = tag("span.note", " ".join(allowed))
        likely[clue.block.index] = [
            tag("div.marginal", chip(label), f" {marginal:.2f}")
            for marginal, label in sorted(zip(marginals, LABELS, strict=True), reverse=True)
            if marginal >= _LEAST_MARGINAL
        ]
    return prelabels, likely
