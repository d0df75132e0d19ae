"""How the time and memory of `extract()` grow when a page is made ten times as large.

python benchmarks/growth.py
"""

import time
import tracemalloc
from collections.abc import Callable

from scrapy_webextract import extract

SENTENCE = "The harbour board voted on Tuesday to replace the swing bridge, which has failed nine times. "


def word(number: int) -> str:
    return "".join("bdfgklmnpr"[int(digit)] + "aeiou"[int(digit) % 5] for digit in f"{number:03}").title()


def repeated(form: str, count: int) -> str:
    return "".join(form.format(number=number, word=word(number)) for number in range(count))


# Each is given 1,000 and then 10,000.
SHAPES: dict[str, Callable[[int], str]] = {
    "paragraphs": lambda count: repeated(f"<p>{{word}}. {SENTENCE * 2}</p>", count),
    "one paragraph": lambda count: f"<p>{SENTENCE * count}</p>",
    "authors": lambda count: f"<p class=authors>{repeated('<a href=/a>A. {word}</a><sup>1</sup>, ', count)}</p>",
    "author tags": lambda count: repeated('<meta name="citation_author" content="{word}, Ada">', count),
    "dated comments": lambda count: repeated(f"<li><b>{{word}}</b> 9 March 2021<p>{SENTENCE}</p></li>", count),
    "links": lambda count: repeated('<div><a href="/{number}">{word} and the bridge</a></div>', count),
    "table rows": lambda count: f"<table>{repeated('<tr><td>{word}<td>{number}<td>2021', count)}</table>",
    "headings": lambda count: repeated(f"<h1>{{word}}</h1><h2>Abstract</h2><p>{SENTENCE}</p>", count),
    "nesting": lambda count: repeated(f"<div><p>{{word}}. {SENTENCE}</p>", count // 6),
    "labelled rows": lambda count: (
        f"<table>{repeated('<tr><th>Author<td>Ada {word}<tr><th>Date<td>2021', count)}</table>"
    ),
    "labelled lines": lambda count: repeated("<p><b>Keywords:</b> {word}</p><dt>Abstract<dd>{word}", count),
    "listed authors": lambda count: repeated(
        "<li class=author>Ada {word}<p class=affiliation>{word} University", count
    ),
    "dates": lambda count: repeated('<p>Published <time datetime="2021-03-09">9 March 2021</time> {word}', count),
    "references": lambda count: (
        f"<h2>References</h2>{repeated('<li>{word} A. On dunes. Oikos 2019;12:{number}.', count)}"
    ),
    "lines": lambda count: f"<p>{repeated('{word} and the bridge<br>', count)}</p>",
    "inline nesting": lambda count: repeated("<span class=a>{word} ", count // 6),
    "punctuation": lambda count: f"<p class=authors>{'A., 1-(' * 10 * count}</p>",
}


def cost(content: str) -> tuple[float, int]:
    head = '<html lang=en><meta name="citation_journal_title" content="Oikos"><h1>Deep seed banks of dunes</h1>'
    html = f"{head}{content}<h2>Abstract</h2><p>{SENTENCE * 4}</p>"
    start = time.process_time()
    extract(html, assume_article=True)
    seconds = time.process_time() - start
    tracemalloc.start()
    extract(html, assume_article=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


def main() -> None:
    for name, make in SHAPES.items():
        cost(make(10))  # imports and tables
        (seconds, peak), (more_seconds, higher_peak) = cost(make(1000)), cost(make(10_000))
        growth = f"{more_seconds / seconds:4.1f}x the time, {higher_peak / peak:4.1f}x the memory"
        print(f"{name:15} {more_seconds:5.2f} s, {growth}")


if __name__ == "__main__":
    main()
