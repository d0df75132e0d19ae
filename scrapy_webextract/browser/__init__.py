"""Rendering in Chromium. What only a crawl needs is in `crawl`."""
