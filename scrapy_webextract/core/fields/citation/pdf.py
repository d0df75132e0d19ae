"""The address of the article's PDF."""

import re
from urllib.parse import urljoin

from scrapy_webextract.core.article import Article
from scrapy_webextract.core.fields.reading import Reading
from scrapy_webextract.core.fields.surroundings import Surroundings, says
from scrapy_webextract.core.page import Block, Node, Page

_BETWEEN_IDENTIFIERS = re.compile(r"[/?&=#]|\.(?=[a-z]+(?:$|[.?]))")
_MOST_LINKS = 40
_TOO_LITTLE, _SURE = 2.0, 7.0  # scores
_BEFORE, _AFTER = 30, 60  # blocks around the title and the byline
_BUTTON, _LABEL, _LINE = 30, 80, 200  # characters


def read_pdf_url(reading: Reading, article: Article) -> None:
    page, metadata = reading.evidence.page, reading.evidence.metadata
    article.pdf_url = reading.take_claim("pdf_url", lambda href: absolute(page, href))
    if not article.pdf_url and reading.is_paper:
        article.pdf_url = reading.from_page("pdf_url", _linked(reading.surroundings, article.doi))
    if not article.pdf_url and reading.sources.get("doi") == "metadata (script)":
        scripted = next((absolute(page, values[0]) for values in metadata.scripted("pdf_url")), None)
        article.pdf_url = reading.from_page("pdf_url", scripted, "metadata (script)")


def absolute(page: Page, href: str | None) -> str | None:
    """None for anything but a web address."""
    url = (href or "").strip()
    if url and url[0] != "#" and not url.startswith(("http://", "https://")):
        base = next((node.get("href") for node in page.nodes[:200] if node.tag == "base"), "")
        try:
            url = urljoin(urljoin(page.url or "", base), url)
        except ValueError:
            return None
    return url if url.lower().startswith(("http://", "https://")) else None


def _linked(around: Surroundings, doi: str | None) -> str | None:
    own = [*_BETWEEN_IDENTIFIERS.split((around.page.url or "").split("/", 3)[-1]), (doi or "").partition("/")[2]]
    identifiers = [name.lower() for name in own[:20] if len(name) > 3 and any(map(str.isdigit, name))]
    best, best_score, tried = None, _TOO_LITTLE, 0
    says_pdf, last_index = False, -1
    for node, index in around.page.links:
        if index != last_index and index < len(around.blocks):
            text = around.blocks[index].text
            says_pdf, last_index = len(text) < _LINE and "pdf" in text.lower(), index
        if (href := node.get("href")) and (says_pdf or "pdf" in href or "PDF" in href):
            score = _score(node, index, around, identifiers)
            if score > best_score and (url := absolute(around.page, href)) and url != around.page.url:
                best, best_score = url, score
            if (tried := tried + 1) == _MOST_LINKS or best_score >= _SURE:
                break
    return best


def _score(link: Node, index: int, around: Surroundings, identifiers: list[str]) -> float:
    href = link.get("href").lower()
    if link.tag == "link":
        return _SURE * (link.get("type") == "application/pdf")
    words = f"{_text_of(link, around.blocks[index : index + 2])} {link.get('title')}".lower()
    words = words.replace(around.title.lower(), "")
    in_words, in_address = "pdf" in words, "pdf" in href
    if not (in_words or in_address) or around.is_foreign(link) or says(f"{words} {href}", "other_file"):
        return 0
    is_own = any(name in href for name in identifiers)
    is_cited = index > around.references_start or not all(map(around.is_own, around.blocks[index : index + 1]))
    if is_cited and not is_own and len(words) > _BUTTON:
        return 0
    is_near = around.anchor - _BEFORE < index < min(around.head_end + _AFTER, around.references_start)
    is_viewer = "epdf" in href or "+html" in href
    return 2 * (in_words and len(words) < _LABEL) + in_address + 3 * is_own + is_near - is_viewer / 2


def _text_of(link: Node, blocks: list[Block]) -> str:
    runs = (run for block in blocks for run in block.runs[:50])
    return "".join(
        text for text, node in runs if 0 <= node.index - link.index < 8 and link in list(node.lineage(link.parent))
    )
