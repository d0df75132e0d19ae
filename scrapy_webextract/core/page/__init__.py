"""A page as a tree of nodes and a list of text blocks, from plain HTML or from a browser's capture."""

from scrapy_webextract.core.page.builder import build_page
from scrapy_webextract.core.page.document import Document
from scrapy_webextract.core.page.limits import LimitError
from scrapy_webextract.core.page.model import Block, Box, Node, Page

__all__ = ["Block", "Box", "Document", "LimitError", "Node", "Page", "build_page"]
