"""A stretch of a byline without punctuation, parted into names and labels by the look of its words."""

from functools import lru_cache
from itertools import pairwise
from typing import Final

from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.languages import is_frequent
from scrapy_webextract.core.text.names import (
    GENERATIONS,
    NAME_WORDS,
    PARTICLES,
    bare_word,
    is_degree,
    is_group,
    is_honorific,
    is_iberian_family,
    is_initials,
    listed_words,
)
from scrapy_webextract.core.text.words import CUES, words

EDGE: Final = "\x1f"  # stands where markup parts two stretches of text
LABELS: Final = CUES[
    "by author editor credit source role published updated comments related share affiliation about cite"
]
BY: Final = CUES["by"]
_AUTHOR: Final = CUES["by author"]
_AFFILIATION: Final = CUES["affiliation"]
_POSTS: Final = CUES["role editor"]
_ENDS_A_NAME: Final = CUES["by role published updated comments share editor credit author source"]
_TOPIC_ENDINGS: Final = ("s", "ion", "al", "ic", "ing", "th", "nce", "ment", "ogy", "ity", "ure", "cer", "ate")
_MOST_WORDS: Final = 6  # of a name, without its particles and titles
_MOST_WORDS_OF_GROUP: Final = 9  # in a language that gives only the first a capital


class Part:
    """A name, or a label with its cues."""

    def __init__(self, start: int, end: int, cues: int = 0, whole: bool = True) -> None:
        self.start, self.end, self.cues, self.whole = start, end, cues, whole


class _Word:
    def __init__(self, text: str) -> None:
        self.text, self.low = text, bare_word(text)
        self.tokens = [self.low] if text.isascii() and text.isalpha() else tokens(self.low)
        is_small = text.lstrip("'’‘")[:1].islower() and (text.islower() or len(text) < 4)
        self.is_capital = bool(self.tokens) and not is_small  # as "d'Arc" is, and any word of a script without capitals
        self.is_initials = (text[-1] == "." or not text[-1].islower()) and self.low != "by" and is_initials(text)
        self.is_listed = not text.isalpha() or len(text) == 1 or not listed_words().isdisjoint(self.tokens)
        self.cues = 0
        self.is_honorific = self.is_degree = self.is_particle = self.is_conjunction = False
        self.is_stop = self.ends_sentence = False
        self.is_plain = self.is_capital and text[0] != "و"
        if self.is_listed:
            self._look_up()

    def _look_up(self) -> None:
        text, low = self.text, self.low
        cues, length = CUES.opening(self.tokens)
        self.cues = cues if length == len(self.tokens) else 0
        self.is_honorific, self.is_degree = is_honorific(text), is_degree(text)
        self.is_particle, self.is_conjunction = low in PARTICLES, low in words("names", "conjunctions")
        self.is_degree = self.is_degree and not (self.is_particle and text.islower())  # DO, but not "do"
        self.is_stop = bool(self.cues & _ENDS_A_NAME) or low in words("names", "controls")
        is_special = self.is_honorific or self.is_degree or self.is_particle or self.is_conjunction or self.is_stop
        is_shortened = low in GENERATIONS or low in words("names", "short_given_names")
        self.ends_sentence = text.find(".") == len(text) - 1 > 2 and not (is_special or is_shortened)
        self.is_plain = self.is_plain and not (is_special or self.ends_sentence or low == "for")


@lru_cache(maxsize=8192)
def _word(text: str) -> _Word:
    return _Word(text)


def spaced_parts(text: str, start: int, end: int, language: str) -> list[Part]:
    """The parts of `text[start:end]`, which has no space at either end."""
    piece = text[start:end]
    written = [_word(word) for word in piece.split()]
    may_be_group = len(written) > 1 and any(word.is_listed for word in written)
    if may_be_group and is_group(piece) and _reads_as_a_title(written, language):
        return _Piece(text, start, end, written, language).with_group()
    if len(written) <= _MOST_WORDS and not written[-1].is_initials and all(word.is_plain for word in written):
        return [Part(start, end)]
    return _Piece(text, start, end, written, language).parts()


def _reads_as_a_title(written: list[_Word], language: str) -> bool:
    """Unlike a sentence about a group, or a post such as "News Editor"."""
    names_institution = is_group(written[0].text) or written[-1].cues & _AFFILIATION
    if names_institution and language != "en" and written[0].is_capital and len(written) <= _MOST_WORDS_OF_GROUP:
        return True  # "Казанский государственный университет"
    long = [word.is_capital for word in written if len(word.text) > 3]
    is_post = written[-1].cues & _POSTS and written[-1].low not in ("staff", "editors")
    return 2 * sum(long) >= len(long) and not is_post


def _opens_line(word: _Word) -> bool:
    """A label, a conjunction or a footnote's letter before a group's name."""
    is_small = word.text == "the" or (len(word.text) == 1 and word.text.islower())
    return is_small or word.is_conjunction or bool(word.cues & _AUTHOR)


class _Piece:
    def __init__(self, text: str, start: int, end: int, written: list[_Word], language: str) -> None:
        self._text, self._words, self._language = text, written, language
        self._before = text[max(start - 4, 0) : start].strip(EDGE + " ")[-1:]
        self._after = text[end : end + 4].strip(EDGE + " ")[:1]
        self._starts: list[int] = []
        for word in written:
            self._starts.append(start := text.index(word.text, start))
            start += len(word.text)

    def parts(self) -> list[Part]:
        if self._is_typed_small():
            return [self._part(0, len(self._words))]
        parts: list[Part] = []
        position = done = 0
        while position < len(self._words):
            end = self._end_of_name(position) or self._end_of_user_name(position)
            if end and self._is_name(position, end):
                parts += self._label(done, position)
                parts.append(self._part(position, end))
                done = end
            position = end or position + 1
            if 1 < done < len(self._words) and self._words[done].low == "for":  # "Jane Doe For The Courier"
                position = len(self._words)
        return parts + self._label(done, position)

    def with_group(self) -> list[Part]:
        """The piece holds a group's name, perhaps with people or a label before it, or people after it."""
        first, end = self._start_of_group(), len(self._words)
        for position in range(first + 1, end - 2):
            is_closed = self._words[position].is_conjunction and is_group(self._words[position - 1].text)
            if is_closed and all(word.is_capital for word in self._words[first:position]):
                end = position
                break
        before = self._parts_between(0, first)
        return [*before, self._part(first, end), *self._parts_between(end + 1, len(self._words))]

    def _parts_between(self, first: int, end: int) -> list[Part]:
        if first >= end:
            return []
        stop = self._starts[end - 1] + len(self._words[end - 1].text)
        return _Piece(self._text, self._starts[first], stop, self._words[first:end], self._language).parts()

    def _start_of_group(self) -> int:
        lowered, start = [word.low for word in self._words], 0
        for position, word in enumerate(self._words[:-1]):
            if is_group(word.text):
                break
            bits, length = NAME_WORDS.opening(lowered[position : position + 4])
            if bits & NAME_WORDS["group_leads"] and position + length < len(lowered):
                start = max(start, position + length)
            elif self._is_prose(start, position):
                start = position + 1
            elif (position == 0 and _opens_line(word)) or (word.is_conjunction and self._is_person(start, position)):
                start = max(start, position + 1)
        return start

    def _is_prose(self, start: int, position: int) -> bool:
        """A verb or a full stop after someone's name, and the small words that follow."""
        word = self._words[position]
        if position == start:
            return start > 0 and not word.is_capital
        if word.text in words("names", "verbs"):
            return True
        is_verb = not word.is_capital and len(word.text) > 4 and not word.is_conjunction
        return word.ends_sentence or (is_verb and position > start + 1 and self._words[position - 1].is_capital)

    def _is_person(self, first: int, end: int) -> bool:
        """Whether the words before an "and" are like Ann Roe, and not like Inland Lakes."""
        named = self._words[first:end]
        has_initial = any(word.is_initials and "." in word.text for word in named)
        return 1 < len(named) < 4 and (has_initial or not named[-1].low.endswith(_TOPIC_ENDINGS))

    def _part(self, first: int, end: int, cues: int = 0) -> Part:
        last = self._words[end - 1]
        stop = self._starts[end - 1] + len(last.text) - last.ends_sentence
        return Part(self._starts[first] + self._has_glued_and(first), stop, cues, end - first == len(self._words))

    def _label(self, first: int, end: int) -> list[Part]:
        if first == end:
            return []
        cues = CUES.within([token for word in self._words[first:end] for token in word.tokens]) & LABELS
        return [self._part(first, end, cues)] if cues else []

    def _end_of_name(self, first: int) -> int:
        """0 if no name begins there. A name takes its titles along."""
        if not (self._words[first].is_capital or self._words[first].is_listed):
            return 0
        position = first
        while position < len(self._words) - 1 and self._words[position].is_honorific:
            position += 1
        start = position
        while position < len(self._words) and self._goes_on(position, position - start):
            position += 1
            if self._closes_name(start, position):
                break
        return position if position > start else 0

    def _goes_on(self, position: int, run: int) -> bool:
        """Whether a word belongs to a name that has `run` words so far."""
        word, left = self._words[position], len(self._words) - position - 1
        if word.is_plain:
            return True
        if word.is_conjunction:
            return self._conjunction_is_in_name(position, run, left)
        if word.is_initials or word.is_degree:
            return word.is_capital
        if word.is_particle:
            return self._particle_is_in_name(position, run, left)
        if word.is_honorific or (word.low == "for" and run > 1):
            return False
        if word.is_stop and run > 0 and self._words[position - 1].is_particle:  # "de la Fuente"
            return word.is_capital
        if word.is_stop:
            follows_given_name = run == 1 or (run > 0 and self._words[position - 1].is_initials)
            fits = left > 0 if word.low in ("in", "on", "am") else left == 0
            return word.is_capital and follows_given_name and fits and word.low in words("names", "also_names")
        if run > 1 and left and self._has_glued_and(position):
            return False
        return word.is_capital or (self._language == "id" and run > 0 and len(self._words) < 4)

    def _has_glued_and(self, position: int) -> bool:
        word = self._words[position].text
        return (
            self._language == "ar" and word[0] == "و" and position > 1 and word not in words("names", "names_with_waw")
        )

    def _conjunction_is_in_name(self, position: int, run: int, left: int) -> bool:
        word = self._words[position]
        if word.text in ("y", "e", "i"):  # "Ortega y Gasset"
            joins_families = run > 1 or (run == 1 and is_iberian_family(self._words[position - 1].low))
            return left == 1 and joins_families and self._words[-1].is_plain and self._words[-1].text.istitle()
        if not word.text[0].isupper():
            return False
        if word.text in ("Y", "E"):
            return not (position > 1 and left > 1 and self._words[position + 1].text.isupper())
        is_shouted = word.text.isupper() and len(word.text) > 2 and (run > 1 or word.low in ("and", "und"))
        is_indonesian = self._language == "id" and run > 1 and left > 1  # elsewhere Dan is a name
        return not (is_shouted or is_indonesian or word.low in ("and", "und", "with"))

    def _particle_is_in_name(self, position: int, run: int, left: int) -> bool:
        word, rest = self._words[position], self._words[position + 1 :]
        if all(other.is_particle and not other.is_capital for other in rest):
            is_given_part = run > 0 and self._before == "," and self._after in ",;(["  # "Berg, Jan van der"
            return is_given_part if not word.is_capital else run > 0 or "," in (self._before, self._after)
        if not (rest[0].is_capital or rest[0].is_particle):
            return word.is_capital and run > 0
        if word.cues & BY and not (position and self._words[position - 1].low == "by"):
            has_full_name = left > 1 and rest[0].is_plain and rest[1].is_plain and not rest[1].is_initials
            if run:  # "Kommentar von Ute Kranz"
                is_announced = position == 1 or self._words[0].low in words("names", "articles")
                return not (word.text == "von" and has_full_name and is_announced)
            is_in_list = position == 0 and self._before == ";" and self._after == ","  # "; da Silva Cruz, Ana"
            return (
                is_in_list or rest[-1].is_initials or (left == 1 and (self._after == "," or word.text in ("Di", "Da")))
            )
        may_open_name = position == 0 or self._words[position - 1].is_conjunction or self._words[position - 1].cues & BY
        return run > 0 or word.is_capital or bool(may_open_name)

    def _closes_name(self, first: int, end: int) -> bool:
        """Whether the next word, though it may be part of a name, begins another."""
        if end == len(self._words):
            return False
        last, following = self._words[end - 1], self._words[end]
        if last.ends_sentence:
            return end - first > 1 or (self._before == "," and len(last.low) > 3 and not following.is_initials)
        if last.is_degree and not following.is_degree and end - first > 2:
            return True
        # "Иванов И. И. Петров П. П."
        final = self._words[-1]
        ends_with_initials = final.is_initials and ("." not in last.text or "." in final.text or len(final.text) == 1)
        opens_with_family = not self._words[first].is_initials and ends_with_initials
        return opens_with_family and last.is_initials and not following.is_initials and not self._words[-1].is_degree

    def _end_of_user_name(self, position: int) -> int:
        """A name in lower case fills its piece, or follows "by"."""
        end = position
        while end < len(self._words) and len(self._words[end].low) > 2 and not self._words[end].is_stop:
            if not self._words[end].text.islower() or self._words[end].is_conjunction or end - position > 2:
                break
            end += 1
        is_last = end == len(self._words)
        if position:
            is_placed = bool(self._words[position - 1].cues & BY) and (is_last or self._words[end].is_stop)
        else:
            is_placed = is_last and not self._before.isdigit()
        return end if is_placed and 0 < end - position <= 2 + (self._language == "id") else 0

    def _is_typed_small(self) -> bool:
        """Whether the whole piece may be a full name that its owner typed with too few capitals."""
        written = self._words
        if not (1 < len(written) <= _MOST_WORDS and self._before in ",;^0123456789" and self._after in ",;^"):
            return False
        small = [word for word in written if word.text.islower()]
        if any(not word.is_particle and (word.cues or word.is_stop or is_frequent(word.low)) for word in small):
            return False
        if len(small) == len(written):
            return len(written) > 2
        # "Ana maria Ruiz, Budi santoso": in a list, and the words with capitals make no name by themselves.
        proper = [word for word in written if not word.is_particle]
        if len(proper) < 2 or not (proper[0].is_plain and proper[1] in small and len(proper[1].text) > 2):
            return False
        is_cut = not any(one.is_capital and other.is_capital for one, other in pairwise(proper))
        is_in_list = bool(self._before or self._after) or any(word.is_particle for word in written)
        return is_cut and len(proper) < 5 and is_in_list and not proper[1].is_listed

    def _is_name(self, first: int, end: int) -> bool:
        proper = [word for word in self._words[first:end] if not (word.is_honorific or word.is_particle)]
        if len(proper) > _MOST_WORDS + sum([word.is_degree for word in proper]):
            return False
        if end - first == 1 and end < len(self._words):  # "Interview by", "Political Reporter"
            following = self._words[end]
            is_article = self._words[first].text == "A" and len(following.text) > 3 and not following.is_capital
            is_in_post = following.cues & _POSTS and following.is_capital
            return not (is_article or is_in_post or following.low in ("by", "von"))
        return True
