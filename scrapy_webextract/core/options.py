"""The choices that change what is extracted from a page."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args, get_origin, get_type_hints

Glyph = Literal["cross", "ellipse", "polygon"]
TITLE_WEIGHTS = {"keywords": 1.0, "length": 1.0, "vocabulary": 1.0, "grammar": 1.0, "heading": 1.0, "nearness": 1.0}


@dataclass(frozen=True)
class Options:
    method: Literal["crf", "structure"] = "crf"
    model: str | None = None  # a model file; None is the shipped one
    body_format: Literal["text", "markdown"] = "text"
    assume_article: bool = False  # overrides the verdicts not_article and blocked
    glyph: Glyph = "cross"
    vote_threshold: int = 40  # T1 of the body-root search
    title_threshold: int = 4  # T2 of the title search
    title_keywords: tuple[str, ...] = ()
    title_vocabulary: tuple[str, ...] = ()
    title_length: tuple[int, int] = (10, 200)
    title_weights: Mapping[str, float] = field(default_factory=dict)  # overrides TITLE_WEIGHTS

    def __post_init__(self) -> None:
        for name, convert in _CONVERSIONS.items():
            object.__setattr__(self, name, convert(getattr(self, name)))
        for name, allowed in _CHOICES.items():
            if (value := getattr(self, name)) not in allowed:
                raise ValueError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")
        if not 0 <= self.title_threshold < self.vote_threshold:
            raise ValueError("title_threshold must be at least 0 and less than vote_threshold")
        if unknown := set(self.title_weights) - set(TITLE_WEIGHTS):
            raise ValueError(f"title_weights takes {', '.join(TITLE_WEIGHTS)}, not {', '.join(sorted(unknown))}")


# The compiled core takes neither a list for a tuple nor a float for an int.
_CONVERSIONS: dict[str, Callable[[Any], object]] = {
    "assume_article": bool,
    "vote_threshold": int,
    "title_threshold": int,
    "title_keywords": tuple,
    "title_vocabulary": tuple,
    "title_length": lambda lengths: tuple([int(min(length, sys.maxsize)) for length in lengths]),
}
_CHOICES = {name: get_args(hint) for name, hint in get_type_hints(Options).items() if get_origin(hint) is Literal}
