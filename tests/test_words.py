import tomllib

import pytest

from scrapy_webextract.core.text import tokens
from scrapy_webextract.core.text.languages import guess_language, possible_languages
from scrapy_webextract.core.text.words import DATA, table

FILES = {file: tomllib.loads(file.read_text(encoding="utf-8")) for file in DATA.rglob("*.toml")}


def test_the_lists_are_read_as_toml():
    expected = {}
    for tables in FILES.values():
        for name, lists in tables.items():
            for key, phrases in lists.items():
                expected.setdefault(name, {}).setdefault(key, set()).update(map(str.strip, phrases.split(",")))
    assert {name: {key: set(phrases) for key, phrases in table(name).items()} for name in expected} == expected


def test_a_language_adds_no_list_that_the_model_or_the_labels_lack():
    english = FILES[DATA / "languages" / "en.toml"]
    for name in ("cues", "labels", "types"):
        assert list(table(name)) == list(english[name])
    assert {len(months) for months in table("months").values()} == {12}


@pytest.mark.parametrize("name", ["labels", "types"])
def test_a_phrase_has_one_meaning(name):
    meanings = {}
    for key, phrases in table(name).items():
        for phrase in phrases:
            meanings.setdefault(tuple(tokens(phrase)), set()).add(key)
    assert {phrase: keys for phrase, keys in meanings.items() if len(keys) > 1 or not phrase} == {}


@pytest.mark.parametrize(
    ("shown", "listed"),
    [("ANAHTAR KELİMELER", "anahtar kelimeler"), ("SAYI", "sayı"), ("ΠΕΡΙΛΗΨΗ", "περίληψη"), ("چكيده", "چکیده")],
)
def test_case_and_keyboard_do_not_count(shown, listed):
    assert tokens(shown) == tokens(listed)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "A survey of α and β in tidal flats"),
        ("es", "El efecto de la marea en los canales y las dunas"),
        ("ca", "Els efectes de la marea en les dunes i els canals amb sorra"),
        ("pt", "O efeito da maré nos canais e nas dunas do estuário"),
        ("cs", "Výsledky, které jsou důležité pro řeky"),
        ("hu", "Az árapály és a dűnék között"),
        ("id", "Pengaruh pasang surut terhadap pantai di Jawa"),
        ("uk", "Вплив припливів на дюни та канали"),
        ("ru", "Влияние приливов на дюны и каналы"),
        ("fa", "اثر جزر و مد در سواحل"),
        ("ar", "أثر المد في السواحل"),
        ("el", "Η επίδραση της παλίρροιας"),
        ("th", "ผลของน้ำขึ้นน้ำลง"),
        ("ja", "潮汐の影響について"),
        ("zh", "潮汐对沙丘的影响"),
    ],
)
def test_language(language, text):
    assert guess_language(text) == language


def test_too_few_words_tell_no_language():
    assert possible_languages("Tides of March", 3) == ()
