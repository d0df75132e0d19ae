"""The labels of a composed article, from the facts that reached its page."""

from scrapy_webextract.training.composing.ledger import Facts, Ledger
from scrapy_webextract.training.examples import Expected

_TEXTS = ("title", "abstract", "body", "journal", "volume", "issue", "pages", "doi")
_ONLY_IF_STATED = ("title_alt", "abstract_alt", "publisher")  # a site's owner may or may not be the publisher
_MAY_BE_VISIBLE = ("title", "author", "date", "abstract")


def article_labels(ledger: Ledger, html: str, work_type: str) -> Expected:
    stated, shown = ledger.stated(html), ledger.shown(html)
    expected: Expected = {field: _fullest(stated, field) for field in _TEXTS}
    expected |= {field: _fullest(stated, field) for field in _ONLY_IF_STATED if field in stated}
    expected |= {"kind": "article", "work_type": work_type, "author": _authors(stated) or None}
    if "last_page" in stated and (expected["pages"] or "").isdigit():
        expected["pages"] += "-" + stated["last_page"][0]
    expected["date"] = list(dict.fromkeys(_dates(stated) + _dates(shown))) or None
    if "false_date" in stated and not expected["date"]:
        del expected["date"]
    if work_type == "web-article":
        expected["lead"] = expected["abstract"]
    seen = {*shown, *["date"] * bool(_dates(shown)), *["author"] * (len(_authors(shown)) == len(_authors(stated)))}
    return expected | {"visible": [field for field in _MAY_BE_VISIBLE if field in seen and expected.get(field)]}


def _fullest(facts: Facts, field: str) -> str | None:
    return max(facts.get(field, ()), key=len, default=None)


def _authors(facts: Facts) -> list[str]:
    """Each with the given names written out, if any place on the page has them so."""
    fields = sorted((field for field in facts if field.startswith("author ")), key=lambda field: int(field.split()[1]))
    return [max(facts[field], key=lambda name: sum(map(str.isalpha, name))) for field in fields]


def _dates(facts: Facts) -> list[str]:
    return [finest for field in ("date", "issue_date") if (finest := _fullest(facts, field))]
