"""Sidenotes and pop-ups that the markup puts in the middle of a sentence."""

from typing import Final

from scrapy_webextract.core.page.elements import text_of
from scrapy_webextract.core.page.model import NOTE, Node, Run

_LONGEST_MARK: Final = 10  # characters; a footnote's number often has the class of the note


def is_note(node: Node) -> bool:
    return len(text_of(node.element, _LONGEST_MARK + 1).strip()) > _LONGEST_MARK


def notes_apart(runs: list[Run]) -> list[list[Run]]:
    """The paragraph's own runs, and then those of each note."""
    own: list[Run] = []
    notes: dict[Node, list[Run]] = {}
    for run in runs:
        note = run[1]
        while note.parent is not None and note.parent.within & NOTE:
            note = note.parent
        (notes.setdefault(note, []) if note.within & NOTE else own).append(run)
    return [own, *notes.values()]
