"""The weights of letter runs: how they are fitted, and what the shipped ones know."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_webextract.core.features.spelling import KINDS, OPENING
from scrapy_webextract.core.model.files import load_model
from scrapy_webextract.training.spelling import fit_spelling


@pytest.fixture(scope="module")
def shipped():
    return load_model().lexicon.spelling


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text(st.characters(), max_size=2 * OPENING), min_size=1, max_size=6))
def test_a_text_reads_the_same_whatever_stands_beside_it(shipped, texts):
    together = shipped.odds(texts)
    for number, text in enumerate(texts):
        alone = shipped.odds([text])
        assert [together[kind][number] for kind in KINDS] == [alone[kind][0] for kind in KINDS]


def test_case_digits_and_what_follows_the_opening_make_no_difference(shipped):
    opening = "Published 12 March 2019 ".ljust(OPENING, "x")
    assert len(set(shipped.odds_of("date", [opening, opening.upper().replace("12", "30"), opening + " more"]))) == 1


def test_fitted_weights_carry_over_to_words_that_they_never_saw():
    stems = ["tid", "mar", "geo", "hydr", "bi", "ec", "path", "zo"]
    specimens = {("journal", True, f"Annals of {stem}ology"): 1 for stem in stems}
    specimens |= {("journal", False, f"Download {stem}.pdf"): 1 for stem in stems}
    spelling = fit_spelling(specimens)
    journal, link = spelling.odds_of("journal", ["Limnology", "lakes.pdf"])
    assert journal > 0 > link
    assert not np.any(spelling.weights[:, KINDS.index("date")])  # of which it saw nothing


@pytest.mark.parametrize(
    ("kind", "texts", "others"),
    [
        ("name", ["Oriol Vilaseca", "Nomvula Dlamini", "Gülşen Aktürk"], ["Research Scholar", "Faculty of Law"]),
        ("title", ["Effects of grazing on the seed banks of salt marshes"], ["Stay up to date", "Digital Repository"]),
        ("date", ["Published online 3 May 2019"], ["© 2019 All rights reserved"]),
        ("journal", ["Revista de Estudios Costeros"], ["Download full text"]),
    ],
)
def test_the_shipped_weights_tell_a_kind_from_its_rivals(shipped, kind, texts, others):
    assert min(shipped.odds_of(kind, texts)) > max(shipped.odds_of(kind, others))
