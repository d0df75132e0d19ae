import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from layouts import element, hidden, image, random_children, rendered, text, three_columns

from scrapy_webextract.core.page import Document, build_page
from scrapy_webextract.core.segment import segment
from scrapy_webextract.core.segment.areas import Areas
from scrapy_webextract.core.segment.glyphs import redraw
from scrapy_webextract.core.segment.orientation import orient

GLYPHS = ["cross", "ellipse", "polygon"]


def regions(document, glyph="cross"):
    page = build_page(document)
    region_of = segment(page, glyph).region_of
    return {block.text.partition(".")[0]: region_of[block.index] for block in page.blocks}


def test_an_image_is_a_cross_through_the_midpoints_of_its_sides():
    assert redraw([((10, 20, 100, 40), 1)], "cross")[:, :4].tolist() == [[60, 20, 60, 60], [10, 40, 110, 40]]


def test_text_is_a_stroke_for_each_line_and_one_down_the_middle():
    upright, *bars = redraw([((0, 0, 100, 80), 4)], "cross")[:, :4].tolist()
    assert upright == [50, 0, 50, 80]
    assert bars == [[0, y, 100, y] for y in (10, 30, 50, 70)]


@pytest.mark.parametrize(("glyph", "sides"), [("ellipse", 16), ("polygon", 8)])
def test_outlines_are_inscribed_in_the_box(glyph, sides):
    x, y = redraw([((0, 0, 200, 100), 3)], glyph)[:, :2].T
    assert ((x - 100) / 100) ** 2 + ((y - 50) / 50) ** 2 == pytest.approx([1] * sides)


def test_lines_are_estimated_when_the_browser_gave_none():
    page = build_page(rendered(text((0, 0, 200, 100), "x" * 110, lines=0)))
    assert Areas(page).root.lines == 5


@pytest.mark.parametrize("direction", ["bands", "columns"])
@pytest.mark.parametrize("glyph", GLYPHS)
def test_orientation_of_synthetic_layouts(glyph, direction):
    rng = random.Random(1)
    right = sum(orient(random_children(rng, direction), glyph).direction == direction for _ in range(300))
    assert right >= 0.95 * 300


@pytest.mark.parametrize("glyph", GLYPHS)
def test_the_cuts_find_the_main_column(glyph):
    found = regions(three_columns(), glyph)
    assert {words for words, region in found.items() if region == "main"} == {"Part 0", "Part 1", "Part 2", "More"}
    assert found["Home"] == found["Tides of the inner sea"] == "above"
    assert found["Menu 29"] == found["Advert"] == "beside"
    assert found["Imprint"] == "below"


def test_the_bands_of_the_main_column_are_the_candidates():
    result = segment(build_page(three_columns()))
    assert [cut.orientation.direction for cut in result.cuts] == ["bands", "columns", "bands"]
    assert result.column == (220, 120, 700, 640)
    assert [c.box[1] for c in result.candidates if c.region == "main"] == [120, 340, 560]


def test_floated_columns_among_bands():
    found = regions(
        rendered(
            text((0, 0, 1200, 40), "Top"),
            text((900, 60, 300, 200), "Side"),
            text((0, 60, 860, 900), "Story"),
            text((0, 1000, 1200, 40), "Foot"),
        )
    )
    assert found == {"Top": "above", "Side": "beside", "Story": "main", "Foot": "below"}


def test_the_columns_of_a_footer_are_not_the_pages():
    story = [text((0, 220 * n, 800, 200), f"Part {n}") for n in range(4)]
    found = regions(rendered(*story, element(text((0, 900, 500, 100), "Left"), text((520, 900, 400, 100), "Right"))))
    assert {found[f"Part {n}"] for n in range(4)} == {"main"}


def test_text_parked_off_the_page_moves_nothing():
    page = build_page(rendered(text((-9999, 0, 100, 20), "Skip"), text((100, 0, 700, 300))))
    assert segment(page).column == (100, 0, 700, 300)


def test_pictures_in_a_table_row():
    cell = element(image((0, 0, 400, 400)), text((0, 400, 400, 20)), image((0, 420, 400, 400)), tag="td")
    page = build_page(rendered(element(cell, element(text((420, 0, 50, 20)), tag="td"), tag="tr")))
    assert segment(page).region_of == {0: "main"}


def test_no_layout_no_segmentation():
    assert segment(build_page(Document(html="<p>Some words</p>"))) is None


def test_a_page_that_draws_nothing():
    result = segment(build_page(rendered(hidden("Some words"))))
    assert (result.column, result.candidates) == (None, [])


boxes = st.tuples(st.integers(-50, 3000), st.integers(-50, 3000), st.integers(0, 1300), st.integers(0, 2000))
trees = st.recursive(
    st.one_of(boxes.map(text), boxes.map(image), st.just(hidden("Aside")), boxes.map(lambda b: text(b)[1:2])),
    lambda inner: st.builds(
        lambda children, tag: element(*children, tag=tag),
        st.lists(inner, max_size=4),
        st.sampled_from(["div", "tr", "td", "a", "pre", "h1"]),
    ),
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(trees, max_size=5), st.sampled_from(GLYPHS))
def test_every_block_is_in_exactly_one_candidate(children, glyph):
    page = build_page(rendered(text((0, 0, 300, 20)), *children))
    result = segment(page, glyph)
    assert sorted(index for c in result.candidates for index in c.blocks) == list(range(len(page.blocks)))
    for index, position in result.candidate_of.items():
        assert index in result.candidates[position].blocks
        assert result.region_of[index] == result.candidates[position].region
