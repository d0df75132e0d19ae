"""Chinese bylines, which have no capitals to tell names by and often stand inside the first or last paragraph."""

import re
from typing import Final

from scrapy_webextract.core.features.prelabels import BODY
from scrapy_webextract.core.fields.reading import Candidate, Reading
from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.bylines import EDGE, Name
from scrapy_webextract.core.text.names import is_chinese_name, is_group
from scrapy_webextract.core.text.scripts import LazyPattern, is_han
from scrapy_webextract.core.text.words import CUES, any_of, table, words

# In brackets, or before the word for "reports".
_CREDIT: Final = re.compile(r"[（(【\[][^（(【\[。]{2,60}?[）)】\]]|记者[^。，]{2,20}?(?=报道)|作者[:：][^。]{2,30}")
_NOTE: Final = LazyPattern(
    rf"(?<=[（(]){any_of('names', 'notes_on_author')}[^（()）]{{2,80}}"
    r"|(?<=[，,])系[^（()）]{4,80}"
    rf"|(?<=[记記]者\w{{3}})[^\W\d]{{2,5}}\d\d?日{any_of('names', 'dispatches')}"
)
_BY_CUES: Final = CUES["by author"]
_ENDS: Final = 70  # characters


def credited_positions(reading: Reading) -> list[int]:
    body: list[int] = (reading.labelling.marginals[:, BODY] > 0.3).nonzero()[0].tolist()
    return body[:2] + body[-2:] + [p for p, seen in enumerate(reading.seen) if seen.cues & CUES.bits["author"]][:12]


def credits_alone(text: str) -> str:
    """A paragraph with all but the credits at its ends blanked out."""
    kept = [EDGE] * len(text)
    for credit in _CREDIT.finditer(text):
        if _ENDS < credit.start() < len(text) - _ENDS:
            continue
        is_placed = credit.end() == len(text) or text[: credit.start()].rstrip().endswith(table("names")["dispatches"])
        if is_placed or CUES.within(tokens(credit[0])) & _BY_CUES:
            kept[credit.start() : credit.end()] = credit[0]
    return "".join(kept)


def without_notes(text: str) -> str:
    """With a note on the author's post, and the place and day that are glued to a reporter's name, blanked out."""
    return _NOTE().sub(lambda note: EDGE * len(note[0]), text)


def is_mere_word(name: Name, inherited: int, is_claimed: bool, text: str) -> bool:
    """A name needs a family name, a label or a tag."""
    if not all(is_han(char) for char in name.text):
        is_source = name.label & CUES.bits["source"] and name.text.endswith(table("names")["outlets"])
        return bool(is_source) or name.text.lower().endswith((".com", ".cn", ".net"))
    if name.text in words("names", "not_chinese"):
        return True
    if name.text[0] in table("names")["magnitudes"] and text[name.start - 1 : name.start].isdigit():
        return True
    if (name.first_after_label and name.label & _BY_CUES) or inherited & _BY_CUES or is_chinese_name(name.text):
        return False
    if name.label & CUES.bits["source"] or name.text.endswith(table("names")["outlets"]):
        return True
    return not (name.label & _BY_CUES or is_group(name.text) or is_claimed)


def without_asides(candidates: list[Candidate[str]]) -> list[Candidate[str]]:
    """What follows a Chinese name in its line, and is none, is a place, a post or the name in Latin letters."""
    named = {one.positions[0] for one in candidates if one.features["chinese"]}
    signs = ("chinese", "group", "first after label", "claimed")
    return [
        one
        for one in candidates
        if one.positions[0] not in named
        or len(one.value) < 4
        or "·" in one.value
        or any(one.features[sign] > 0 for sign in signs)
    ]
