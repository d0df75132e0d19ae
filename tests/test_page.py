import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_webextract.core.page import Document, build_page
from scrapy_webextract.core.text import shape, tokens


def texts(html):
    return [block.text for block in build_page(Document(html=html)).blocks]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("CO<sub>2</sub> at 10<sup>5</sup> Pa", "CO₂ at 10⁵ Pa"),
        ("10<sup>−3</sup> m<sup>2</sup>", "10⁻³ m²"),
        ("10<sup>4.5</sup> or 2<sup><i>n</i></sup>", "10^(4.5) or 2^n"),
        ("the 19<sup>th</sup> try", "the 19th try"),
        ("un<b>broken</b> hy&shy;phen\u200bated", "unbroken hyphenated"),
        (
            "so <math><msup><mi>x</mi><mn>2</mn></msup><mo>=</mo><mfrac><mi>a</mi><mi>b</mi></mfrac></math>.",
            "so x²=a/b.",
        ),
        (
            "so <span class=katex><span class=katex-mathml><math><semantics><mi>x</mi><annotation>x</annotation>"
            "</semantics></math></span><span class=katex-html>x</span></span>.",
            "so x.",
        ),
        (r'<span class=MathJax_Preview>a+b</span><script type="math/tex">a+b</script> holds', "a+b holds"),
        ("<math><mi>a</mi></math> <math><mi>b</mi></math>", "a b"),
        ("Ada Quill<span class=sr-only>Opens in a new tab</span>", "Ada Quill"),
    ],
)
def test_notation_survives(markup, expected):
    assert texts(f"<p>{markup}</p>") == [expected]


def test_code_keeps_its_lines():
    assert texts("<pre><code>if x:\n    <b>y</b>()<br>z</code></pre>") == ["if x:\n    y()\nz"]


def test_a_row_of_short_cells_is_one_block_and_a_layout_table_is_not():
    assert texts("<table><tr><th>Site<td>Depth<tr><td>menu<br>links<td>story</table>") == [
        "Site\tDepth",
        "menu",
        "links",
        "story",
    ]


def test_text_after_the_end_of_the_document_is_kept():
    assert texts("<html><body><p>one</p></body></html><p>two</p>") == ["one", "two"]


def test_a_saved_page_opens_whole(tmp_path):
    document = Document("https://journal.example/1", "<p>林 \ud800</p>", "[]")
    document.save(tmp_path / "saved")
    assert Document.load(tmp_path / "saved") == document


def test_a_damaged_saved_page_is_refused_by_name(tmp_path):
    (file := tmp_path / "cut.page.json.gz").write_bytes(b"\x1f\x8b\x08")
    with pytest.raises(ValueError, match=r"cut\.page\.json\.gz"):
        Document.load(file)


@settings(derandomize=True, max_examples=200, database=None)
@given(st.text("aZ9 ,.é’ßİ²½Ж海ﬁ\u0301", max_size=6))
def test_a_few_foreign_characters_are_read_as_many_are(text):
    padding = " pad" * 100
    assert tokens(text + padding) == tokens(text) + tokens(padding)
    assert shape(text + padding) == shape(text) + shape(padding)


LINE = "The stone only straightens what the hammer has made, so keep it wet and carry"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (f"<p>{LINE}<br>it on your belt.<p>Mow early.", [f"{LINE} it on your belt.", "Mow early."]),
        (f"<p>{LINE}<p>{LINE.lower()}<p>Alwyn's horn.", [f"{LINE} {LINE.lower()} Alwyn's horn."]),
        (f"<p>{LINE}<br>Mow early.", [LINE, "Mow early."]),
        (f"<p>{LINE}<br>ada@quay.example", [LINE, "ada@quay.example"]),
        (f"<ul><li><p>{LINE}<p>it on your belt</ul>", [LINE, "it on your belt"]),
        (
            "<p>The dew is on the meadow,<br>and the blade is keen.",
            ["The dew is on the meadow,", "and the blade is keen."],
        ),
    ],
)
def test_only_a_sentence_that_was_wrapped_is_joined(html, expected):
    assert [block.text for block in build_page(Document(None, html)).blocks] == expected


def test_a_link_in_a_wrapped_line_stands_at_its_paragraph():
    page = build_page(Document(None, f"<p>{LINE}<p>it on <a href=/belt>your belt</a>.<p>Mow early."))
    assert [index for _, index in page.links] == [0]
