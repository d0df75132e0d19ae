"""The `WEBEXTRACT_*` settings, parsed once. docs/settings.md describes them."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal, Self, get_args, get_origin, get_type_hints

from scrapy.settings import BaseSettings

from scrapy_webextract.core.options import Options
from scrapy_webextract.items import FIELDS
from scrapy_webextract.workers import EXTRACTION_TIMEOUT, usable_cores

RenderMode = Literal["always", "auto", "never"]


@dataclass(frozen=True)
class RenderTimeouts:
    """In seconds."""

    quiet: float = 5.0  # for a parsed page to load and fall quiet; then it is captured as it stands
    total: float = 30.0  # for the whole of a page; then it is given up


@dataclass(frozen=True)
class Config:
    options: Options
    fields: Mapping[str, str]  # an item's own name -> ours
    render: RenderMode
    render_pages: int
    timeouts: RenderTimeouts
    allow_private: bool
    workers: int
    extraction_timeout: float
    save_pages: Path | None

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self:
        cores = usable_cores()
        folder = settings.get("WEBEXTRACT_SAVE_PAGES")
        return cls(
            options=_options(settings),
            fields=_own_names(settings),
            render=render_mode(settings.get("WEBEXTRACT_RENDER", "always"), "WEBEXTRACT_RENDER"),
            render_pages=_positive(settings, "WEBEXTRACT_RENDER_PAGES", render_pages_for(cores)),
            timeouts=RenderTimeouts(
                quiet=_positive(settings, "WEBEXTRACT_RENDER_WAIT", RenderTimeouts.quiet),
                total=_positive(settings, "WEBEXTRACT_RENDER_TIMEOUT", RenderTimeouts.total),
            ),
            allow_private=allows_private_addresses(settings),
            workers=_positive(settings, "WEBEXTRACT_WORKERS", min(cores, 8)),
            extraction_timeout=_positive(settings, "WEBEXTRACT_EXTRACTION_TIMEOUT", EXTRACTION_TIMEOUT),
            save_pages=Path(folder) if folder else None,
        )


def is_enabled(settings: BaseSettings) -> bool:
    return settings.getbool("WEBEXTRACT_ENABLED", True)


def allows_private_addresses(settings: BaseSettings) -> bool:
    """An environment variable too, since the command has no settings."""
    name = "WEBEXTRACT_ALLOW_PRIVATE_ADDRESSES"
    return settings.getbool(name, os.environ.get(name, "").lower() in ("1", "true"))


def render_pages_for(cores: int) -> int:
    return min(3 * cores, 16)


def render_mode(value: Any, name: str) -> RenderMode:
    if value not in get_args(RenderMode):
        raise ValueError(f"{name} must be one of {', '.join(get_args(RenderMode))}, not {value!r}")
    mode: RenderMode = value
    return mode


def _positive(settings: BaseSettings, name: str, default: float) -> Any:
    """A number of the same type as its default."""
    value = settings.get(name, default)
    try:
        if (number := type(default)(value)) > 0:
            return number
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{name} must be a number above 0, not {value!r}")


def _own_names(settings: BaseSettings) -> dict[str, str]:
    try:
        names = settings.getdict("WEBEXTRACT_FIELDS")
    except (TypeError, ValueError):
        raise ValueError('WEBEXTRACT_FIELDS must be a dict, such as {"headline": "title"}') from None
    for own, ours in names.items():
        if ours not in FIELDS:
            raise ValueError(f"WEBEXTRACT_FIELDS fills {own!r} from {ours!r}, which is none of {', '.join(FIELDS)}")
    return names


def _options(settings: BaseSettings) -> Options:
    hints, values = get_type_hints(Options), {}
    for option in fields(Options):
        name = f"WEBEXTRACT_{option.name.upper()}"
        if settings.get(name) is not None:
            try:
                values[option.name] = _read(settings, name, hints[option.name])
            except (TypeError, ValueError) as error:
                raise ValueError(f"{name} cannot be {settings[name]!r}: {error}") from None
    try:
        return Options(**values)
    except ValueError as error:
        raise ValueError(f"A WEBEXTRACT_ setting is wrong: {error}") from None


def _read(settings: BaseSettings, name: str, hint: Any) -> Any:
    """A setting as the type of its option, also when it comes from the command line as text."""
    if hint is bool:
        return settings.getbool(name)
    if hint in (int, float):
        return hint(settings[name])
    if get_origin(hint) is Mapping:
        return {key: get_args(hint)[1](value) for key, value in settings.getdict(name).items()}
    if get_origin(hint) is tuple:
        kinds, values = get_args(hint), settings.getlist(name)
        if kinds[-1] is not ... and len(values) != len(kinds):
            raise ValueError(f"it takes {len(kinds)} values")
        return tuple(map(kinds[0], values))
    return str(settings[name])
