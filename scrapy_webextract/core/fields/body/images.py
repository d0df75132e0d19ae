"""Which pictures belong to an article, and where they really are."""

import re
from functools import lru_cache
from typing import Final

from scrapy_webextract.core.page import Node
from scrapy_webextract.core.page.formulas import read_picture
from scrapy_webextract.core.page.model import BUTTON, HIDDEN, LINK
from scrapy_webextract.core.text.words import table, words

_LARGEST_ICON: Final = 80  # pixels
_SHORTEST_OWN_NAME: Final = 24  # characters
_THINNEST: Final = 20
_PICTURE_FILE: Final = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg|tiff?)\b", re.I)
_PICTURE_PAGE: Final = re.compile(r"attachment|/(?:media|photos?|File:)")


def image_source(image: Node) -> str:
    """As written. A lazy picture's `src` is a stand-in until scripts replace it."""
    for name in table("exhibits")["lazy_attributes"]:
        if _is_address(source := image.get(name).strip()):
            return source
    source = image.get("src").strip()
    if _is_address(source) and name_words(_file_name(source)).isdisjoint(words("exhibits", "placeholders")):
        return source
    around = image.parent.element.children if image.parent and image.parent.tag == "picture" else []
    for element in [image.element, *[child for child in around if getattr(child, "tag", "") == "source"]]:
        choices = element.attr("data-srcset") or element.attr("data-lazy-srcset") or element.attr("srcset") or ""
        if _is_address(largest := _largest(choices)):
            return largest
    link = _link_around(image)
    for larger in [*[image.get(name) for name in table("exhibits")["larger_attributes"]], link]:
        if _is_address(larger) and _PICTURE_FILE.search(larger):
            return larger
    return source if _is_address(source) and len(name_words(_file_name(source))) > 3 else ""


def _is_address(source: str) -> bool:
    return ("/" in source or "." in source) and not source.startswith(("data:", "{", "//:", "about:"))


def _file_name(source: str) -> str:
    return source.partition("?")[0].rpartition("/")[2][-100:]


def picture_name(image: Node) -> str:
    """The same for all sizes of a picture. A short file name may recur in other folders."""
    source = image_source(image)
    name = re.sub(r"-\d+x\d+(?=\.\w+$)", "", _file_name(source))
    return name if len(name) >= _SHORTEST_OWN_NAME and _PICTURE_FILE.search(name) else source


def _largest(choices: str) -> str:
    sized = re.findall(r"(?:^|,)\s*(\S{1,2000}) +(\d{1,5})(?:\.\d+)?[wx]", choices)
    return str(max(sized, key=lambda one: int(one[1]))[0]) if sized else choices.strip().partition(" ")[0].rstrip(",")


def is_icon(image: Node, has_caption: bool) -> bool:
    """A caption vouches for a picture's subject, be it a logo, but not for the buttons beside it."""
    source = image_source(image)
    width, height = (
        image.box[2:] if image.box and not has_caption else (_pixels(image, "width"), _pixels(image, "height"))
    )
    is_lazy = source != image.get("src").strip() and min(width, height) <= 1
    sides = [side for side in (width, height) if side and not is_lazy]
    if not source or (sides and (max(sides) <= _LARGEST_ICON // (1 + has_caption) or min(sides) <= _THINNEST)):
        return True
    if has_caption and sides and max(sides) > 2 * _LARGEST_ICON:
        return False
    names = name_words(f"{image.classes} {_file_name(source)}")
    is_named = not names.isdisjoint(words("exhibits", "icons")) or "/icons/" in source or "/ads/" in source
    return is_named or bool(image.within & BUTTON and not has_caption and not sides)


def leads_elsewhere(image: Node) -> bool:
    """A teaser's or an advert's picture is a link to a page, where a figure's is one to a larger picture."""
    href = _link_around(image)
    is_page = bool(href) and not href.startswith(("#", "javascript:")) and not _PICTURE_FILE.search(href)
    return is_page and not _PICTURE_PAGE.search(href)


def _link_around(image: Node) -> str:
    return next((node.get("href") for node in image.lineage() if node.tag == "a"), "") if image.within & LINK else ""


def _pixels(image: Node, side: str) -> int:
    written = image.get(side).removesuffix("px")
    return int(written) if written.isdecimal() and len(written) < 6 else 0


@lru_cache(maxsize=4096)
def name_words(names: str) -> frozenset[str]:
    """The words of a class, an id or a file's name, also where only capitals part them."""
    return frozenset([word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*|\d+x\d+", names)])


def pictures_among(images: list[Node], has_caption: bool) -> list[Node]:
    """Hidden ones are for other screens, or for browsers without scripts."""
    pictures = [
        image for image in images if not is_icon(image, has_caption) or (read_picture(image) and image_source(image))
    ]
    shown = [image for image in pictures if not image.within & HIDDEN] or pictures[:1]
    return list({image_source(image): image for image in shown}.values())
