"""Reading what people hand in: addresses, lists and tables of them, and exports. Nothing here imports Scrapy."""
