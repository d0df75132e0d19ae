"""From a page to an article. It imports neither Scrapy nor Playwright, and nothing above it."""
