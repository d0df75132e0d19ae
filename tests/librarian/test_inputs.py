"""Addresses, lists and exports as people write and save them."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_webextract.sources.addresses import Address, parse_address
from scrapy_webextract.sources.job import read_job

DOI, URL = "10.5555/jes.2023.0114", "https://journal.example/a,b?x=1"
OLD_DOI = "10.1002/(SICI)1097-0258(19980815)17:15<1661::AID-SIM968>3.0.CO;2-2"
BOTH = [Address(doi=DOI), Address(url=URL)]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="list.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(tmp_path / name)

    return save


def addresses(*arguments):
    return [entry.address for entry in read_job(*arguments).inputs]


def export(*rows):
    return "".join(json.dumps(dict(zip(("input", "url", "status"), row, strict=True))) + "\n" for row in rows)


@pytest.mark.parametrize(
    "form",
    [
        "{}",
        "doi:{}",
        "DOI: {}",
        "https://doi.org/{}",
        "http://dx.doi.org/{}",
        "doi.org/{}.",
        '"{}"',
        "<{}>",
        "{}\u200b",
    ],
)
@pytest.mark.parametrize("doi", [DOI, OLD_DOI, "10.1016/S0140-6736(20)30183-5"])
def test_a_doi_in_any_form(form, doi, saved):
    written = form.format(doi)
    assert parse_address(written) == Address(doi=doi)
    assert addresses(written) == addresses(saved(written)) == addresses(saved(written, "a.csv")) == [Address(doi=doi)]


def test_a_doi_reaches_the_resolver_whole():
    assert Address(doi="10.5555/a<b>#c?d").location("http://resolver/") == "http://resolver/10.5555/a%3Cb%3E%23c%3Fd"


@pytest.mark.parametrize("argument", [f"{DOI},{URL}", f"{DOI} {URL}", f"{DOI}, {URL}", f"{DOI}; {URL}", [DOI, URL]])
def test_several_addresses_in_one_argument(argument):
    assert addresses(argument) == BOTH


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.txt", f"{DOI}\n{URL}"),
        ("list.txt", f"# Spring order\n\n  {DOI}  # by Okafor\n// {OLD_DOI}\n\n{URL}\n\n"),
        ("list.txt", f"Reading list\n1. Okafor A (2023). Eelgrass. doi:{DOI}.\n2. {URL}\n"),
        ("my list.csv", f'DOI\n{DOI}\n"{URL}"\n'),
        ("list.csv", f"url\n{DOI}\n{URL}\n"),
        ("list.csv", f'Title,DOI,URL\n"Mud, sand",{DOI},https://other.example/\n,,\nTides,,"{URL}"\n'),
        ("list.csv", f'Spring order;;\n\nTitel;Link;Jahr\n"Zwei\nZeilen";{DOI};2023\nÉté;{URL};2021\n'),
        ("list.csv", f"sep=;\nTitle;DOI\nMud;{DOI}\nTides;{URL}\n"),
        ("list.csv", f'#,Title,Link\n1,Mud,{DOI}\n2,Tides,"{URL}"\n'),
        ("list.csv", f'Mud,{DOI}\nTides,"{URL}"\n'),
        ("list.csv", f'ID,Type,Title,Link\n1,book,Mud,{DOI}\n2,page,Tides,"{URL}"\n'),
        ("list.tsv", f"Title\tArticle DOI\nMud\t{DOI}\nTides\t{URL}\n"),
        ("list.txt", f"```text\n{DOI}\n{URL}\n```\n"),
        ("list.json", json.dumps([DOI, URL], indent=2)),
        ("list.jsonl", f'{{"DOI": "{DOI}"}}\n{{"url": "{URL}"}}\n'),
    ],
)
def test_lists_as_people_save_them(name, text, saved):
    for encoding, newline in (("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")):
        assert addresses(saved(text.replace("\n", newline).encode(encoding), name)) == BOTH, encoding


def test_a_line_without_an_address_is_kept_to_be_reported(saved):
    inputs = read_job(saved(f"10.55/typo\n{DOI}\nask Maria\n")).inputs
    assert [entry.name for entry in inputs if not entry.address] == ["10.55/typo", "ask Maria"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no URL or DOI"),
        (b"PK\3\4\0\0workbook", "save it as CSV"),
        (f'Title,DOI\n"Mud,{DOI}\nTides,{DOI}\n'.encode(), "never closed"),
        (b'{"url": "a"}\n{"url": b}\n{"url": "c"}\n', "line 2"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(content, cause, saved):
    with pytest.raises(ValueError, match=rf"list\.txt.*{cause}"):
        read_job(saved(content))


def test_a_missing_file_is_refused_by_name():
    with pytest.raises(ValueError, match=r"'dois\.txt' is not a file"):
        read_job("dois.txt")


def test_an_export_yields_its_failed_and_blocked_inputs(saved):
    rows = [(f"{URL}{status}", URL, status) for status in ("ok", "failed", "blocked", "not_article", "duplicate")]
    as_csv = "Input;URL;Status\n" + "".join(";".join(row) + "\n" for row in rows)
    for path in (saved(export(*rows)), saved(as_csv, "export.csv")):
        assert addresses(path) == [Address(url=f"{URL}failed"), Address(url=f"{URL}blocked")]


def test_a_row_added_to_an_export_is_one_more_input(saved):
    assert addresses(saved(f"input,url,status\n{DOI}1,https://a.example/,ok\n{DOI},,\n")) == [Address(doi=DOI)]


def test_an_appended_retry_settles_the_failure_before_it(saved):
    before = export((DOI, f"https://doi.org/{DOI}", "failed"), (URL, URL, "failed"))
    assert addresses(saved(before + export((DOI, f"{URL}1", "ok"), (URL, f"{URL}2", "ok")))) == []
    assert addresses(saved(before + export((URL, f"{URL}3", "failed"), (URL, f"{URL}2", "ok")))) == BOTH


def test_skip_tries_a_url_that_failed_again_since_it_may_be_a_listing(saved):
    path = saved(export((URL, URL, "failed"), (DOI, f"{URL}1", "failed")))
    assert [(entry.name, entry.has_row) for entry in read_job([DOI, URL], path).inputs] == [(URL, True)]


def test_skip_takes_a_killed_crawls_export_cut_at_any_byte(saved):
    first = export((DOI, f"{URL}1", "ok")).encode()
    second = json.dumps({"input": URL, "url": URL, "status": "ok", "title": "茶\u2028", "a": [None, {"b": 0.5}]})
    for text in (second, json.dumps(json.loads(second), ensure_ascii=False)):
        for end in range(len(text.encode())):
            assert addresses([DOI, URL], saved(first + text.encode()[:end])) == [Address(url=URL)], end
    assert addresses([DOI, URL], saved(first + second.encode())) == []


PIECES = [
    DOI,
    URL,
    "http://",
    "[",
    "]",
    "{",
    '"',
    ",",
    ";",
    "\t",
    "\n",
    "#",
    "doi",
    "url",
    ":99999",
    "\\",
    "%",
    "é",
    " ",
]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.sampled_from(["a.txt", "a.csv"]))
def test_any_file_gives_usable_inputs_or_a_message_with_its_name(tmp_path_factory, text, name):
    path = tmp_path_factory.getbasetemp() / name
    path.write_text(text, encoding="utf-8")
    try:
        inputs = read_job(str(path)).inputs
    except ValueError as error:
        assert name in str(error)
    else:
        assert all(entry.address.identity for entry in inputs if entry.address)
