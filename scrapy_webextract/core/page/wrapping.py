"""Text that was pasted from a PDF or an e-mail has a break or a paragraph for each printed line."""

from typing import Final

from scrapy_webextract.core.page.blocks import place
from scrapy_webextract.core.page.model import HEADING, LINK, LIST, NOTE, PRE, Block

_SHORTEST_LINE: Final = 60  # characters; verse is mostly shorter
_LONGEST_LINE: Final = 130
_LONGEST_PARAGRAPH: Final = 4000
_NO_PROSE: Final = HEADING | LINK | LIST | NOTE | PRE


def runs_on(above: Block, last_line: int, line: Block) -> bool:
    """Whether a sentence goes on from one block into the next. `last_line` is the length of what `above` ends with."""
    if not _SHORTEST_LINE <= last_line <= _LONGEST_LINE or len(line.text) > _LONGEST_LINE:
        return False
    ending, is_wrapped = above.text[-1], len(above.text) > last_line
    if not (ending.islower() or ending in ",-") or not (is_wrapped or _opens_with_a_small_word(line.text)):
        return False
    if above.within != line.within or line.within & _NO_PROSE or above.cells or len(above.text) > _LONGEST_PARAGRAPH:
        return False
    if line.continues:
        return True
    one, other = above.node, line.node
    return (
        other.tag == one.tag == "p" and other is not one and (other.parent, other.classes) == (one.parent, one.classes)
    )


def join_line(above: Block, line: Block) -> None:
    if not above.text.endswith("-"):
        above.text += " "
        above.runs.append((" ", line.node))
    above.text += line.text
    above.runs += line.runs
    above.link_length += line.link_length
    if above.box is not None and line.box is not None:
        lines = above.lines + line.lines
        place(above, [(one.box, 1, one.font_size, one.font_weight, len(one.text)) for one in (above, line) if one.box])
        above.lines = lines


def _opens_with_a_small_word(text: str) -> bool:
    """Unlike an address, or an item such as "a) Seeds"."""
    word = text.partition(" ")[0].rstrip(".,;")
    return word.islower() and word.replace("-", "").isalpha() and (len(word) > 1 or text[1:2] == " ")
