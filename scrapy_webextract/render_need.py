"""Could rendering help? The decision behind `WEBEXTRACT_RENDER = "auto"`."""

from typing import Literal

from scrapy_webextract.article import Article
from scrapy_webextract.extraction import Analysis

Need = Literal["scripts", "layout"]
_SUBSTANTIAL = 500  # characters of body


def render_need(analysis: Analysis) -> Need | None:
    """What a browser could add to a page that was read from plain HTML."""
    if analysis.page.has_layout or not analysis.page.scripts:
        return None
    return None if has_substance(analysis.article) else "scripts"


def has_substance(article: Article) -> bool:
    return article.status == "ok" and bool(article.abstract or len(article.body or "") > _SUBSTANTIAL)
