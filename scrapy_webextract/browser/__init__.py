"""Rendering in Chromium. Only `handler` and the modules that it alone uses know of Scrapy."""
