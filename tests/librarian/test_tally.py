from scrapy_webextract.sources.statuses import FROM_RESOLVER
from scrapy_webextract.tally import Tally

WHOLE = {"status": "ok", "title": "T", "author": ["A"], "date": "2020", "abstract": "A", "body": None}


def test_the_report_counts_statuses_and_fields_and_ranks_sites():
    tally = Tally()
    for host, row, count in (
        ("good.example", WHOLE, 5),
        ("www.undated.example", WHOLE | {"date": None}, 3),
        ("undated.example", WHOLE | {"doubts": ["author: unsure"]}, 2),
        ("walled.example", {"status": "blocked"}, 4),
        ("once.example", {"status": "failed", "reason": f"It is a PDF. {FROM_RESOLVER}"}, 1),
        ("shop.example", {"status": "in stock"}, 9),
    ):
        for _ in range(count):
            tally.add(row | {"url": f"https://{host}/page"})
    assert tally.report().splitlines() == [
        "Rows: 15 (10 ok, 4 blocked, 1 failed)",
        "To check, by their doubts: 2 of the 10 ok rows",
        "Cited from the DOI resolver: 1 of the other rows",
        "Filled, of the ok rows: title 100%, author 100%, date 70%, abstract 100%, body 0%",
        "Sites that did worst:",
        "  walled.example: 4 of 4 incomplete (4 blocked)",
        "  once.example: 1 of 1 incomplete (1 failed)",
        "  undated.example: 3 of 5 incomplete (3 without date)",
    ]
