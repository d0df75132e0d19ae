import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_webextract.core.fields.byline_markup import Byline
from scrapy_webextract.core.page import Document, build_page
from scrapy_webextract.core.text.bylines import NOT_AUTHORS, split_names
from scrapy_webextract.core.text.dates import DateReader
from scrapy_webextract.core.text.names import same_person, usual_form


def names(markup, language="en"):
    (block,) = build_page(Document(html=f"<p>{markup}</p>")).blocks
    found = split_names(Byline(block).text, DateReader(language, None), language)
    return [name.text for name in found if not name.label & NOT_AUTHORS]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("By Ada Quill and Tom Reed, 3 May 2019", ["Ada Quill", "Tom Reed"]),
        ("BY ADA QUILL AND TOM REED", ["ADA QUILL", "TOM REED"]),
        ("Ada Quill, MD, PhD; Tom Reed, M.Sc.; Jack Ma, RN", ["Ada Quill", "Tom Reed", "Jack Ma"]),
        ("Dr. Ada Quill PhD, Prof. Dr. Tom Reed", ["Ada Quill", "Tom Reed"]),
        ("Quill, A. B., Reed, T. & van Loon, J.", ["A. B. Quill", "T. Reed", "J. van Loon"]),
        ("Quill, Ada; Ortega Ibarra, Lucía; Reed, Tom", ["Ada Quill", "Lucía Ortega Ibarra", "Tom Reed"]),
        ("Quill AB, Reed T, Okonjo F.", ["A. B. Quill", "T. Reed", "F. Okonjo"]),
        ("Walter Brandt, Jr., Saskia van der Molen", ["Walter Brandt Jr.", "Saskia van der Molen"]),
        ("Di Wang, Le Zhang, Van Tran, Ben Read, Yan Li", ["Di Wang", "Le Zhang", "Van Tran", "Ben Read", "Yan Li"]),
        ("Ada Quill<sup>a,b</sup>Tom Reed<sup>*</sup>", ["Ada Quill", "Tom Reed"]),
        ("Ada Quill1,2*, Tom Reed†", ["Ada Quill", "Tom Reed"]),
        ("<a href=/1>Ada Quill</a><a href=/2>Tom Reed</a>", ["Ada Quill", "Tom Reed"]),
        (
            "<span><span class=g>Ada B.</span> <span class=f>Quill</span></span> <span>Tom Reed</span>",
            ["Ada B. Quill", "Tom Reed"],
        ),
        ("Ada Quill (ada@example.org), Tom Reed", ["Ada Quill", "Tom Reed"]),
        ("Tom Reed for the Lakes and Rivers Study Group", ["Tom Reed", "Lakes and Rivers Study Group"]),
        ("Ada Quill, Staff Writer", ["Ada Quill"]),
        ("By Ada Quill | Edited by Tom Reed", ["Ada Quill"]),
        ("Photo: Tom Reed / Text: Ada Quill", ["Ada Quill"]),
        ("Posted by quillwort on May 3, 2019", ["quillwort"]),
        ("Mary-Jo O'Neill, Jean-Luc d'Arc", ["Mary-Jo O'Neill", "Jean-Luc d'Arc"]),
    ],
)
def test_english_bylines(markup, expected):
    assert names(markup) == expected


@pytest.mark.parametrize(
    ("language", "markup", "expected"),
    [
        ("de", "Von Ute Kranz und Jan von Ahlen", ["Ute Kranz", "Jan von Ahlen"]),
        ("fr", "Par Maëlle Courtois et Yves Le Goff", ["Maëlle Courtois", "Yves Le Goff"]),
        ("es", "Por Lucía de la Vega y Andrés Villalba", ["Lucía de la Vega", "Andrés Villalba"]),
        ("pt", "Por João dos Santos e Ana Reis", ["João dos Santos", "Ana Reis"]),
        ("it", "di Marco Bellini e Sara Di Maio", ["Marco Bellini", "Sara Di Maio"]),
        ("ru", "Авторы: Анна Волкова и Пётр Ильин", ["Анна Волкова", "Пётр Ильин"]),
        ("zh", "作者：林晓岚 欧阳致远 责任编辑：赵明轩", ["林晓岚", "欧阳致远"]),
        ("zh", "本报记者林晓岚、何　磊", ["林晓岚", "何磊"]),
        ("ja", "著者：山田 太郎、佐藤 花子", ["山田 太郎", "佐藤 花子"]),
        ("ko", "김민수 기자, 이서연 기자", ["김민수", "이서연"]),
    ],
)
def test_other_languages(language, markup, expected):
    assert names(markup, language) == expected


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Ma, Jack", "Jack Ma"),
        ("King, Major", "Major King"),
        ("Quill, M.D.", "M. D. Quill"),
        ("Ada Quill, MD", "Ada Quill"),
        ("林, 晓岚", "林晓岚"),
    ],
)
def test_usual_form(written, expected):
    assert usual_form(written) == expected


def test_an_initial_stands_for_its_word_but_no_other():
    assert same_person("A. B. Quíll", "Ada Quill")
    assert not same_person("T. Quill", "Ada Quill")


GIVEN = st.sampled_from(["Ada", "Jean-Luc", "Sigrún", "T. R.", "Mei Lin", "Łucja"])
FAMILY = st.sampled_from(["Quill", "van der Molen", "O'Neill", "Li", "McKay", "Ortega Ibarra"])


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.builds("{} {}".format, GIVEN, FAMILY), min_size=1, max_size=8),
    st.sampled_from([", ", " and ", " · ", "<sup>1</sup>, ", " &amp; "]),
)
def test_a_list_is_read_back(people, separator):
    assert names(separator.join(people)) == people


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    st.lists(
        st.sampled_from(["Ada", "van", "by", "Jr.", "MD", "Group", "the", "记者", "林", "2019", "\x1f", *",;.:@ -'"])
        | st.text(max_size=3)
    )
)
def test_names_lie_within_any_text(pieces):
    text = "".join(pieces)
    assert all(0 <= name.start < name.end <= len(text) for name in split_names(text, DateReader("en", None)))
