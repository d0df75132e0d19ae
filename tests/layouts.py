"""Captures with made-up geometry, for tests that need layout but no browser."""

import json

from scrapy_webextract.core.page import Document


def text(box, words="Some words", lines=None, tag="p"):
    lines = max(1, box[3] // 20) if lines is None else lines
    return [[1, tag, {}, box, 2], [2, words, box, lines, 16, 400], 0]


def hidden(words):
    return [[1, "p", {}, None, 1], words, 0]


def image(box):
    return [[1, "img", {}, box, 0], 0]


def element(*children, tag="div"):
    return [[1, tag, {}, [0, 0, 0, 0], 2], *(event for child in children for event in child), 0]


def rendered(*children):
    return Document(capture=json.dumps(element(element(*children, tag="body"), tag="html")))


def random_children(rng, direction):
    """Two to twelve children of unlike sizes, ragged across the direction in which they follow one another."""
    children, at = [], 0
    for _ in range(rng.choice([2, 2, 3, 4, 6, 12])):
        width, height = rng.randint(60, 900), rng.choice([20, 40, 100, 400, 3000])
        indent = rng.choice([0, 0, 8])
        box = (indent, at, width, height) if direction == "bands" else (at, indent, width, height)
        children.append((box, rng.choice([1, height // 20])))
        at += (height if direction == "bands" else width) + rng.choice([0, 10, 40])
    return children


def three_columns(title="Tides of the inner sea"):
    prose = "The tide gauges of the inner sea were read twice a day for eleven years, in every season. " * 3
    return rendered(
        element(text((0, 0, 200, 40), "Home"), text((1000, 0, 200, 40), "Log in")),
        text((0, 60, 1200, 40), title, tag="h1"),
        element(
            element(*(text((0, 120 + 30 * n, 180, 20), f"Menu {n}") for n in range(30))),
            element(*(text((220, 120 + 220 * n, 700, 200), f"Part {n}. {prose}") for n in range(3)), hidden("More")),
            element(image((960, 120, 240, 240)), text((960, 380, 240, 100), "Advert")),
        ),
        element(text((0, 1100, 500, 60), "Imprint"), text((600, 1100, 500, 60), "Contact")),
    )
