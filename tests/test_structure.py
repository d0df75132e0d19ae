import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_webextract import extract
from scrapy_webextract.core.options import TITLE_WEIGHTS, Options
from scrapy_webextract.core.page import Document, build_page
from scrapy_webextract.core.structure import find_structure

SENTENCE = "The survey counted nesting pairs along the northern cliffs in each of nine summers."
PARAGRAPH = " ".join([SENTENCE] * 3)
BODY = f"<div>{f'<p>{PARAGRAPH}</p>' * 3}</div>"


def votes(html, **options):
    structure = find_structure(build_page(Document(html=html)), Options(**options))
    return {node.attrs.get("id", node.tag): count for node, count in structure.votes.items()}


def title(html, **options):
    return extract(html, method="structure", **options).title


def test_title_and_body_without_layout_or_model():
    article = extract(f"<p>Home page</p><h1>Seabirds of the north</h1>{BODY}<p>Imprint</p>", method="structure")
    assert article.title == "Seabirds of the north"
    assert article.body == "\n\n".join([PARAGRAPH] * 3)


def test_a_block_votes_for_its_parent_and_an_inline_element_for_its_blocks_parent():
    assert votes(f"<div id=a><p>{SENTENCE}</p><p><b><i>{SENTENCE}</i></b></p></div>") == {"a": 2}


def test_links_and_hidden_text_do_not_vote():
    assert votes(f"<div><p><a href=/>{SENTENCE}</a></p><p hidden>{SENTENCE}</p></div>") == {}


def test_only_an_elements_own_text_counts():
    assert votes("<div><p>" + "<span>a few words </span>" * 20 + "</p></div>") == {}


def test_a_voter_is_longer_than_the_threshold():
    html = f"<div id=a><p>{'x' * 40}</p><p>{'x' * 41}</p></div>"
    assert votes(html) == {"a": 1}
    assert votes(html, vote_threshold=39) == {"a": 2}


def test_the_vote_threshold_changes_the_body():
    html = f"<div>{f'<p>{SENTENCE}</p>' * 4}</div>{BODY}"
    assert extract(html, method="structure").body.startswith(SENTENCE + "\n")
    assert extract(html, method="structure", vote_threshold=100).body.startswith(PARAGRAPH)


def test_a_tie_goes_to_the_outer_container():
    page = build_page(Document(html=f"<div><div><p>{SENTENCE}</p></div></div><div id=b><p>{SENTENCE}</p></div>"))
    assert find_structure(page, Options()).root.attrs == {"id": "b"}


def test_the_title_threshold_changes_the_title():
    html = f"<p>Notes from the field</p><h1>Auks</h1>{BODY}"
    assert title(html) == "Notes from the field"
    assert title(html, title_threshold=3) == "Auks"


@pytest.mark.parametrize("options", [{"title_threshold": 40}, {"title_threshold": -1}, {"title_weights": {"size": 1}}])
def test_bad_options_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        title(BODY, **options)


@pytest.mark.parametrize(
    "options", [{"title_keywords": ("puffins",)}, {"title_vocabulary": ("Puffins", "auks")}, {"title_length": (25, 90)}]
)
def test_each_setting_changes_the_title(options):
    html = f"<p>Puffins return to the cliffs</p><p>Notes from the field</p>{BODY}"
    assert title(html) == "Notes from the field"
    assert title(html, **options) == "Puffins return to the cliffs"


# For each feature, what stands before the body. The feature alone makes "Puffins return" win over "Field notes…".
CONTESTS = {
    "keywords": "<title>Puffins return</title><p>Puffins return</p><p>Field notes today</p>",
    "vocabulary": "<p>Puffins return</p><p>Field notes today</p>",
    "length": "<p>Puffins return</p><p>Field</p>",
    "grammar": "<p>Puffins return</p><p>Field notes follow.</p>",
    "heading": "<h2>Puffins return</h2><p>Field notes today</p>",
    "nearness": "<p><b>Field notes today</b></p>" + "<p>Menu:</p>" * 45 + "<p>Puffins return</p>",
}


@pytest.mark.parametrize("feature", TITLE_WEIGHTS)
def test_each_weight_changes_the_title(feature):
    html, vocabulary = CONTESTS[feature] + BODY, ("puffins",) if feature == "vocabulary" else ()
    assert title(html, title_vocabulary=vocabulary) == "Puffins return"
    assert title(html, title_vocabulary=vocabulary, title_weights={feature: 0}).startswith("Field")


def test_a_title_inside_the_root_is_not_part_of_the_body():
    article = extract(f"<div><h1>Seabirds of the north</h1><p>{PARAGRAPH}</p></div>", method="structure")
    assert (article.title, article.body) == ("Seabirds of the north", PARAGRAPH)


def test_the_title_is_found_above_a_long_run_of_short_paragraphs():
    assert title(f"<h1>Seabirds of the north</h1><div>{f'<p>{SENTENCE}</p>' * 100}</div>") == "Seabirds of the north"


def test_what_follows_the_body_is_no_title():
    assert title(f"<h2>Seabirds of the north</h2>{BODY}<h1>Leave a reply below</h1>") == "Seabirds of the north"


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(["<div>", "</div>", "<p>", "<b>", "<h1>", "<br>", "Auks here", SENTENCE]), max_size=30))
def test_the_root_is_the_heaviest_and_titles_come_best_first(pieces):
    structure = find_structure(build_page(Document(html="".join(pieces))), Options())
    assert structure.votes.get(structure.root, 0) == max(structure.votes.values(), default=0)
    scores = [score for _, score in structure.titles]
    assert scores == sorted(scores, reverse=True)
