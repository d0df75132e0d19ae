"""For workers that share one queue: SCRAPY_PROJECT=redis scrapy crawl journals -a urls=FILE"""

from example.settings import *  # noqa: F403

SCHEDULER = "scrapy_redis.scheduler.Scheduler"
DUPEFILTER_CLASS = "scrapy_redis.dupefilter.RFPDupeFilter"
REDIS_URL = "redis://localhost:6379"
SCHEDULER_PERSIST = True  # or the first worker to finish empties the queue
MAX_IDLE_TIME_BEFORE_CLOSE = 60  # seconds; another worker may still be reading a contents page
