"""Rendering a corpus, so that the model learns from layout too."""

import asyncio
from pathlib import Path

from tqdm.asyncio import tqdm

from scrapy_webextract.browser.standalone import Renderer, RenderError
from scrapy_webextract.training.examples import Example
from scrapy_webextract.training.samples import capture_file


def render_missing(examples: list[Example], captures: Path) -> None:
    """Saved pages have lost their scripts and their servers, so neither is tried."""
    if missing := [example for example in examples if not capture_file(example, captures).exists()]:
        asyncio.run(_render(missing, captures))


async def _render(examples: list[Example], captures: Path) -> None:
    async def render(example: Example) -> None:
        try:
            rendered = await renderer.render(example.document(), offline=True, scripts=False)
        except RenderError as error:
            tqdm.write(f"{example.file} is used without layout: {error}")
            return
        file = capture_file(example, captures)
        file.parent.mkdir(parents=True, exist_ok=True)
        rendered.document.save(file)

    async with Renderer() as renderer:
        await tqdm.gather(*map(render, examples), desc="Rendering", disable=None)
