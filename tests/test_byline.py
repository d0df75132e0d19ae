import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_webextract.core.fields.authors.claims import distinct
from scrapy_webextract.core.fields.authors.markup import Byline
from scrapy_webextract.core.page import Document, build_page
from scrapy_webextract.core.text.bylines import NOT_AUTHORS, split_names, with_joined
from scrapy_webextract.core.text.dates import DateReader
from scrapy_webextract.core.text.names import is_institution, same_person, split_name, usual_form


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


LONG_TAIL = """
en | Ada Quill, FRACGP, Tom Reed MBBS FRCP Jack Ma | Ada Quill; Tom Reed; Jack Ma
en | Thomas H. Reed IV, Ada Quill | Thomas H. Reed IV; Ada Quill
en | Quill, Ada; da Silva Cruz, Aline; Reed, Tom | Ada Quill; Aline da Silva Cruz; Tom Reed
en | Ada Quill, Stillwater, OK 74078 | Ada Quill
pt | Ada Quill<sup>1</sup>wesley souza brito<sup>1</sup> | Ada Quill; wesley souza brito
en | Thomas H. Reed CPP, Ada Quill | Thomas H. Reed; Ada Quill
de | Eine Kolumne von Ute Kranz | Eine Kolumne; Ute Kranz
en | Phil Van Dam and Nat Reed | Phil Van Dam; Nat Reed
en | Quill, Ada and Reed, Tom | Ada Quill; Tom Reed
en | QUILL, Ada; ORTEGA IBARRA, Ana Luz | Ada QUILL; Ana Luz ORTEGA IBARRA
en | Quill, Ada, Tom Reed, and Mei Lin | Ada Quill; Tom Reed; Mei Lin
en | Quill, Ada, Reed, Tom B., Lin, Mei | Ada Quill; Tom B. Reed; Mei Lin
en | Quill, Ada, 1950- author. | Ada Quill
en | Quill, Ada, 1950-2011, editor; Reed, Tom, author | Ada Quill; Tom Reed
en | Dr.Ada Quill, Mohd. Faiz Ali, Dr.M.Rajesh | Ada Quill; Mohd. Faiz Ali; M.Rajesh
en | Elizabeth "Liz" Quill and Wei (David) Chen | Elizabeth Quill; Wei Chen
en | YI MA, ANA DE LA FUENTE et al. | YI MA; ANA DE LA FUENTE
id | Oleh Budi Raharjo, NIM. 1234567 | Budi Raharjo
zh | 作者丨林晓岚、何磊等 编辑丨赵明 | 林晓岚; 何磊
ja | 木村, 淳; 林, 花子 | 木村 淳; 林花子
en | Images of dunes / Iain Quill, Type 2 Tides Consortium | Iain Quill; Type 2 Tides Consortium
fr | Anne Roy et Groupe de recherche sur les dunes | Anne Roy; Groupe de recherche sur les dunes
zh | 林晓岚,何磊.潮汐研究 | 林晓岚; 何磊; 潮汐研究
en | Lin, M | M. Lin
en | McKay R, van der Molen JW, Ortega Ibarra L, Reed MA | R. McKay; J. W. van der Molen; L. Ortega Ibarra; M. A. Reed
en | Ortega Ibarra, L., Reed, M.D., Quill, J.-P. | L. Ortega Ibarra; M. D. Reed; J.-P. Quill
en | Wei LI, Yan XU, Jean ROY | Wei LI; Yan XU; Jean ROY
en | Brandt, Walter, Jr.; Molen, Saskia van der | Walter Brandt Jr.; Saskia van der Molen
en | Ada Quill, null, $author.firstName $author.lastName, {{ author.name }} | Ada Quill
en | null Sutarmi; Tom Reed undefined | Sutarmi; Tom Reed
en | Ada Quillᵃ, Tom Reed①, Mei Lin¹² | Ada Quill; Tom Reed; Mei Lin
en | Interview by Ada Qu&shy;ill | Ada Quill
en | Ada Quill, Political Correspondent | Ada Quill
en | Author: Ada Quill. Major Professor: Tom Reed | Ada Quill
en | Ada Quill; supervised by Tom Reed | Ada Quill
en | Pieter ’t Hart, Khalid Al Mansoori, Kim In Soo | Pieter ’t Hart; Khalid Al Mansoori; Kim In Soo
en | Ada Quill and Tidal Flats Study Group | Ada Quill; Tidal Flats Study Group
en | Tidal Flats Consortium and Ada Quill | Tidal Flats Consortium; Ada Quill
en | Council for Dunes and Tides (CDT), Ada Quill | Council for Dunes and Tides (CDT); Ada Quill
en | Ministry of Ports, Canals and Inland Waters; Ada Quill | Ministry of Ports, Canals and Inland Waters; Ada Quill
en | Ada Quill, on behalf of the TIDE-21 Study Group | Ada Quill; TIDE-21 Study Group
en | Dunes &amp; Tides Committee | Dunes & Tides Committee
en | <b>Quill</b> A.B., <b>Reed</b> T. | A. B. Quill; T. Reed
en | by quill_1984 | quill_1984
de | Univ.-Prof. Dr. med. habil. Ute Kranz und Dipl.-Ing. Jan Ahlen | Ute Kranz; Jan Ahlen
de | Analyse von Ute Kranz | Ute Kranz
de | Kranz, Ute [VerfasserIn] | Ute Kranz
cs | doc. MUDr. Hana Malá, Ph.D., Mgr. Jiří Brod, CSc. | Hana Malá; Jiří Brod
tr | Dr. Öğr. Üyesi Elif KAYA, Arş. Gör. Can DEMİR, Doç.Dr. Ali Su | Elif KAYA; Can DEMİR; Ali Su
id | Dr. Ir. Budi Raharjo, S.T., M.Eng., Suparmi, S.Pd., M.Pd. | Budi Raharjo; Suparmi
id | Suparmi, Dian Lestari, Wagiyo | Suparmi; Dian Lestari; Wagiyo
es | José Luna y Bravo, María de la Vega Soto y Ana Ruiz | José Luna y Bravo; María de la Vega Soto; Ana Ruiz
es | Gómez Ibarra, Ana Luz | Ana Luz Gómez Ibarra
es | Arévalo Pardo, Yuliana | Yuliana Arévalo Pardo
es | Ana Pardo, Sevilla | Ana Pardo; Sevilla
en | dc.contributor.author de la Rosa, Ana en_US | Ana de la Rosa
en | dc.contributor.advisor Reed, Tom; Author: Ada Quill | Ada Quill
en | Ada Quill, Quay University, Leeds, England | Ada Quill; Quay University
en | Ada Quill teaches at Quay University | Ada Quill; Quay University
es | JUAN SOTO Y ANA RUIZ | JUAN SOTO; ANA RUIZ
pt | Reis Júnior, Ilda Maria de; Ana Costa e Silva | Ilda Maria de Reis Júnior; Ana Costa e Silva
ru | Зуева А. П., Ильин П.С. | А. П. Зуева; П. С. Ильин
ru | Зуева А.П. Ильин П.С. | А. П. Зуева; П. С. Ильин
ru | Зуева Анна Петровна, Орлов Пётр | Анна Петровна Зуева; Пётр Орлов
ru | Анна Зуева, Омский морской рыбный институт | Анна Зуева; Омский морской рыбный институт
zh | 林晓岚教授，何磊，博士 | 林晓岚; 何磊
hu | Szerzők: Bodnár Éva és Dr. Halász Gábor | Bodnár Éva; Halász Gábor
vi | PGS.TS. Lê Văn Dan và Đỗ Thị Mai | Lê Văn Dan; Đỗ Thị Mai
fa | نویسندگان: دکتر مریم کاظمی و رضا نوری؛ سارا امینی | مریم کاظمی; رضا نوری; سارا امینی
ar | بقلم: د. سلمى الخطيب ومحمد وليد حسن | سلمى الخطيب; محمد وليد حسن
th | สมชาย ใจดี และสมศรี มีสุข | สมชาย ใจดี; สมศรี มีสุข
ja | 山田, 太郎; 佐々木, 花子 | 山田 太郎; 佐々木 花子
ja | 山田太郎・佐藤花子・ジョン・スミス | 山田太郎; 佐藤花子; ジョン・スミス
en | 山田 太郎, 佐藤 花子 | 山田 太郎; 佐藤 花子
ko | 김민수·이서연기자 | 김민수; 이서연
zh | 记者林晓岚报道 | 林晓岚
zh | 青川日报林晓岚 | 林晓岚
zh | 文/林晓岚 图/何磊 | 林晓岚
zh | 林晓岚/文 何磊/摄 | 林晓岚
zh | 作者：何 磊：青川 | 何磊; 青川
zh | 何 磊 王 芳 林晓岚 | 何磊; 王芳; 林晓岚
pt | Maria do Carmo Reis; João Pedro do Vale e Ana Luz | Maria do Carmo Reis; João Pedro do Vale; Ana Luz
en | Ada Quill, Quay University, Port Ellen, UK | Ada Quill; Quay University
en | Ada Quill, DO, Tom Reed, OP | Ada Quill; Tom Reed
pt | Ana Luz; joana rita ferreira da costa; Ilda Reis | Ana Luz; joana rita ferreira da costa; Ilda Reis
zh | 作者：海边的卡夫 一审：何磊 | 海边的卡夫
en | Revd Ada Quill, Br. Tom Reed, Hans Chr. Brandt | Ada Quill; Tom Reed; Hans Chr. Brandt
en | Prof.Dr.Ada Quill, Engr.Tom Reed, D.R.Lin | Ada Quill; Tom Reed; D.R.Lin
th | ผศ.ดร.สมชาย ใจดี | สมชาย ใจดี
it | DE LUCA, Gino | Gino DE LUCA
id | Ayu Lestari, S.Pi., M.Si. | Ayu Lestari
cs | Pavel KŘÍŽ, Jana ŠÍMA | Pavel KŘÍŽ; Jana ŠÍMA
ko | 김민수ㆍ이서연 | 김민수; 이서연
ru | А. П. Зуева; под ред. П. С. Ильина | А. П. Зуева
es | Ana Ruiz; prólogo de Juan Soto | Ana Ruiz
fr | Anne Roy ; préface de Yves Le Goff | Anne Roy
en | Ana maria Ruiz, Budi santoso, Mei Lin | Ana maria Ruiz; Budi santoso; Mei Lin
en | Ada Quill, LMFT and Tom Reed, CXQ | Ada Quill; Tom Reed
en | Dewi Lestari, S.Kep., Ns., M.Kep, Budi Santoso | Dewi Lestari; Budi Santoso
pt | Ana Luz; Joana rita Ferreira da costa | Ana Luz; Joana rita Ferreira da costa
th | โดยสมชาย ใจดี | สมชาย ใจดี
en | Ada Quill&nbsp;&nbsp; Tom Reed&emsp;Mei Lin&emsp; | Ada Quill; Tom Reed; Mei Lin
en | Ada&nbsp;&nbsp;Quill, Tom&nbsp;&nbsp;Reed | Ada Quill; Tom Reed
en | Ada <b>Quill</b>, <a href=/2>Tom <b>Reed</b></a><sup>1</sup>, Mei <i>Lin</i> | Ada Quill; Tom Reed; Mei Lin
ar | تأليف: سلمى الخطيب، مترجم: محمد حسن | سلمى الخطيب
"""


@pytest.mark.parametrize("case", LONG_TAIL.strip().splitlines())
def test_bylines_of_small_journals_and_catalogues(case):
    language, markup, expected = case.split(" | ")
    assert names(markup, language) == expected.split("; ")


def test_a_role_after_a_name_is_that_name_s_alone():
    found = split_names("Quill, Ada, 1950-2011, editor; Tom Reed (ed.), Mei Lin", DateReader("en", None))
    assert [(bool(name.trailer & NOT_AUTHORS), name.label) for name in found] == [(True, 0), (True, 0), (False, 0)]
    author, _ = split_names("Ada Quill; Editor: Tom Reed", DateReader("en", None))
    assert not author.trailer & NOT_AUTHORS


@pytest.mark.parametrize(
    ("name", "language", "given", "family"),
    [
        ("Ana Luz Ortega Ibarra", "en", "Ana Luz", "Ortega Ibarra"),
        ("Ana Pardo Ibarra", "es", "Ana", "Pardo Ibarra"),
        ("Juan Carlos Ibarra", "es", "Juan Carlos", "Ibarra"),
        ("María del Carmen Ruiz Soto", "es", "María del Carmen", "Ruiz Soto"),
        ("José Luna y Bravo", "es", "José", "Luna y Bravo"),
        ("João Pedro Reis Filho", "pt", "João Pedro", "Reis Filho"),
        ("Marieke Van Dam", "en", "Marieke", "Van Dam"),
        ("Pieter ’t Hart", "en", "Pieter", "’t Hart"),
        ("ZHANG Wei", "en", "Wei", "ZHANG"),
        ("Jean Luc LE GOFF", "fr", "Jean Luc", "LE GOFF"),
        ("AJ Quill", "en", "AJ", "Quill"),
        ("Lê Văn Dan", "en", "Văn Dan", "Lê"),
        ("Mai Nguyen", "vi", "Mai", "Nguyen"),
        ("Bodnár Éva", "hu", "Éva", "Bodnár"),
        ("Éva Bodnár", "hu", "Éva", "Bodnár"),
        ("山田 太郎", "ja", "太郎", "山田"),
        ("山田太郎", "ja", None, "山田太郎"),
        ("남궁민수", "ko", "민수", "남궁"),
    ],
)
def test_given_and_family_name(name, language, given, family):
    assert split_name(name, "", language) == (given, family)


def test_an_institution_is_where_authors_work():
    assert all(map(is_institution, ["Quay University", "Dune Labs Inc.", "Ege Üniversitesi", "青川大学附属医院"]))
    assert not any(map(is_institution, ["Quay University Tide Group", "Tidal Consortium", "Ada Quill", "王学会"]))


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Ma, Jack", "Jack Ma"),
        ("King, Major", "Major King"),
        ("Quill, M.D.", "M. D. Quill"),
        ("Ada Quill, MD", "Ada Quill"),
        ("林, 晓岚", "林晓岚"),
        ("Quill, A. B. (Ada Bea), 1950-2011, author", "A. B. Quill"),
        ("Quill, Dr. Ada", "Ada Quill"),
        ("Brandt, Jr., Walter", "Walter Brandt Jr."),
        ("Prof. Dr. Ute Kranz, M.Sc.", "Ute Kranz"),
        ("Suparmi, S.Pd., M.Pd.", "Suparmi"),
        ("Suparmi, Suparmi", "Suparmi Suparmi"),
        ("Suparmi, -", "Suparmi"),
    ],
)
def test_usual_form(written, expected):
    assert usual_form(written) == expected


@pytest.mark.parametrize("short", ["A. A. Quill", "A. Quill", "Ada A. Quill"])
def test_a_citation_s_initials_are_no_further_author(short):
    assert distinct([("Ada A Quill", 1), ("Mary-Lou Reed", 1), (short, 7), ("M. Reed", 7)]) == [
        "Ada A Quill",
        "Mary-Lou Reed",
    ]


def test_an_unknown_label_in_a_cell_of_its_own_is_no_part_of_a_name():
    (row,) = build_page(Document(html="<table><tr><td>Compiler<td>Quill, A.</table>")).blocks
    assert [name.text for name in split_names(Byline(row).text, DateReader("en", None))][-1] == "A. Quill"


def test_two_halves_around_a_comma_are_read_as_one_name_too():
    text = "Arce Mamani, Yeni Luz; Ada Quill, Tom Reed, Mei Lin"
    found = with_joined(split_names(text, DateReader("en", None), "en"), text)
    assert [name.text for name in found if name.is_joined] == ["Yeni Luz Arce Mamani"]


def test_full_names_before_an_and_are_not_read_as_one():
    text = "Ada Quill, Tom Reed and Mei Lin"
    assert not any(name.is_joined for name in with_joined(split_names(text, DateReader("en", None), "en"), text))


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
        st.sampled_from(
            [
                "Ada",
                "van",
                "by",
                "Jr.",
                "MD",
                "Group",
                "the",
                "记者",
                "林",
                "2019",
                "\x1f",
                "Dr.",
                "J.",
                "and",
                "y",
                "null",
                *",;.:@ -'(&",
            ]
        )
        | st.text(max_size=3)
    )
)
def test_names_lie_within_any_text(pieces):
    text = "".join(pieces)
    assert all(0 <= name.start < name.end <= len(text) for name in split_names(text, DateReader("en", None)))


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    st.lists(st.sampled_from(["Ada", "van", "Jr.", "MD", "Dr.", "J.", "LI", "林", "1950-", "null", *",., ()·"])),
    st.sampled_from(["en", "es", "zh", "hu"]),
)
def test_a_name_s_parts_come_from_the_name(pieces, language):
    name = usual_form("".join(pieces))
    assert set("".join(filter(None, split_name(name, "", language)))) <= {*name, *". "}
