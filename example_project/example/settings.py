BOT_NAME = "example"
SPIDER_MODULES = ["example.spiders"]

ADDONS = {"scrapy_webextract.Addon": 500}

# Say who you are, so that a publisher can reach you: "Our Library (+mailto:systems@example.org)".
USER_AGENT = "scrapy-webextract example"

# The journals spider is this polite by itself; these are for the spiders that you add.
ROBOTSTXT_OBEY = True
AUTOTHROTTLE_ENABLED = True
AUTOTHROTTLE_START_DELAY = 1
DOWNLOAD_DELAY = 1

LOG_LEVEL = "INFO"
