"""Runs the crawl that plan.json in the working folder describes, and leaves stats.json beside it."""

import json
import sys
from pathlib import Path

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.utils.misc import load_object

plan = json.loads(Path("plan.json").read_text())
process = AsyncCrawlerProcess(plan["settings"])
crawler = process.create_crawler(load_object(plan["spider"]))
crawling = process.crawl(crawler, **plan["arguments"])
process.start()
if crawling.done():
    crawling.result()
stats = crawler.stats.get_stats()
Path("stats.json").write_text(json.dumps(stats, default=str))
sys.exit(bool(stats.get("finish_reason_error")))
