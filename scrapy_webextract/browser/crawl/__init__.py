"""Rendering on the terms of a Scrapy request: its cookies, proxy, headers and cache."""
