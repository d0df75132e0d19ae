"""What a request of the journals spider carries, so that an input is accounted for with no state in any process.

Until an input has a row, one request scouts for it, and carries the links still to be tried. The first row sets those
links free; if they run out first, the scout writes the input's status row. Whichever worker or resumed crawl gets the
request thus knows all there is to know.
"""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal, Self, TypedDict

from scrapy import Request

META_KEY = "webextract_trail"
CARRIED_LINKS = 100  # a request is stored in queues, so the others go ahead unaccompanied


class Step(TypedDict):
    url: str
    kind: Literal["url", "doi"]
    depth: int  # links followed from the input, next-page links aside
    page: int  # next-page links followed in a row


@dataclass
class Trail:
    input: str
    attempt: str
    step: Step
    is_scout: bool = True
    untried: list[Step] = field(default_factory=list)
    last_resort: dict[str, Any] | None = None  # the row to write if nothing comes of the links

    @classmethod
    def of(cls, request: Request) -> Self:
        return cls(**request.meta[META_KEY])

    @property
    def is_input(self) -> bool:
        return not (self.step["depth"] or self.step["page"])

    def meta(self) -> dict[str, Any]:
        # DEPTH_LIMIT would count the links that a scout tries one after another, and drop it.
        return {META_KEY: asdict(self), "depth_reset": True}
