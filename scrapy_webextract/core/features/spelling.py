"""What a short text's runs of one to four letters say that it is. Unlike whole words, they are known in any text."""

from typing import Final

import numpy as np

from scrapy_webextract.core.features.columns import Column

# "listing" is the heading of a page that is no article. Eight bytes are fetched as fast as one.
KINDS: Final = ("title", "byline", "date", "abstract", "body", "name", "journal", "listing")
BUCKETS: Final = 1 << 17
STEP: Final = 1 / 8  # of a weight, which is stored as one byte
OPENING: Final = 56  # characters that are read
_LONGEST_RUN: Final = 4
_GAP: Final = "\n" * (_LONGEST_RUN - 1)  # so that no run reaches into the next text
_MIXER: Final = np.uint32(0x9E3779B1)
_TO_BUCKET: Final = np.uint32(15)


class Spelling:
    def __init__(self, weights: Column) -> None:
        """A row for each bucket, and a column for each of KINDS."""
        if weights.shape != (BUCKETS, len(KINDS)):
            raise ValueError("the weights of spelling do not fit their kinds")
        self.weights = weights

    def odds(self, texts: list[str]) -> dict[str, Column]:
        """For each kind and text, the log of the odds."""
        buckets, ranges = letter_runs(texts)
        by_place = self.weights.take(buckets, axis=0).sum(axis=0, dtype=np.int16)
        sums = np.add.reduceat(by_place, ranges.ravel(), dtype=np.int16)[::2]
        return dict(zip(KINDS, sums.T * (STEP * scales(ranges)), strict=True))

    def odds_of(self, kind: str, texts: list[str]) -> list[float]:
        odds: list[float] = self.odds(texts)[kind].tolist() if texts else []
        return odds


def letter_runs(texts: list[str]) -> tuple[Column, Column]:
    """The buckets of the runs of each length that start at each place, and each text's range of places."""
    openings = [text[:OPENING].lower()[:OPENING] for text in texts]
    codes = np.frombuffer(f"\n{_GAP.join(openings)}{_GAP}\n".encode("utf-32-le", "replace"), np.uint32)
    codes = np.where(codes - np.uint32(48) < 10, np.uint32(48), codes)  # all digits are alike
    count = len(codes) - len(_GAP)
    hashes = np.empty((_LONGEST_RUN, count), np.uint32)
    last: Column | int = 1
    for length in range(_LONGEST_RUN):
        last = np.multiply(codes[length : count + length] + last, _MIXER, out=hashes[length])
    lengths = np.array([len(opening) for opening in openings])
    ends = (lengths + len(_GAP)).cumsum() - len(_GAP) + 1
    return hashes >> _TO_BUCKET, np.array((ends - lengths - 1, ends)).T


def scales(ranges: Column) -> Column:
    """What each run of a text counts for."""
    scale: Column = (_LONGEST_RUN * (ranges[:, 1] - ranges[:, 0])) ** -0.5
    return scale
