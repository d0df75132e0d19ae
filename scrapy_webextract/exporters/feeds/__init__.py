"""Feeds of a Scrapy crawl: their formats, their files, and going on with them after a stop."""
