"""What a request of the journals spider carries, so that an input is accounted for with no state in any process.

Until an input has a row, one request scouts for it, and carries the links still to be tried. The first row sets those
links free; if they run out first, the scout writes the input's status row. Whichever worker or resumed crawl gets the
request thus knows all there is to know.
"""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NotRequired, Self, TypedDict

from scrapy import Request

from scrapy_webextract.middlewares.private_addresses import PUBLIC_ONLY

Row = dict[str, Any]
META_KEY = "webextract_trail"
CARRIED_LINKS = 100  # a request is stored in queues, so the others go ahead unaccompanied


class Step(TypedDict):
    url: str
    kind: Literal["url", "doi"]
    depth: int  # links followed from the input, next-page links aside
    page: int  # its number among the pages of its listing, from 0
    listing: NotRequired[str]  # the URL of that listing's first page, from the second on
    public_only: NotRequired[bool]  # whether it is a public page, or one led to it


@dataclass
class Trail:
    input: str
    attempt: str
    step: Step
    is_scout: bool = True
    untried: list[Step] = field(default_factory=list)
    last_resort: Row | None = None  # the row to write if nothing comes of this request or its links
    is_for_record: bool = False  # it asks the resolver for the citation that `last_resort` lacks

    @classmethod
    def of(cls, request: Request) -> Self:
        return cls(**request.meta[META_KEY])

    @property
    def is_input(self) -> bool:
        return not (self.step["depth"] or self.step["page"])

    def branch(self, step: Step) -> "Trail":
        """For a link that goes ahead unaccompanied."""
        return Trail(self.input, self.attempt, step, is_scout=False)

    def meta(self) -> dict[str, Any]:
        # The resolver is the user's own choice, and may be private.
        is_for_resolver = self.step["kind"] == "doi" and "/.." not in self.step["url"]
        public_only = self.step.get("public_only", False) and not is_for_resolver
        # DEPTH_LIMIT would count the links that a scout tries one after another, and drop it.
        return {META_KEY: asdict(self), "depth_reset": True, PUBLIC_ONLY: public_only}
