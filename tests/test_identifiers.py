import pytest

from scrapy_webextract.core.text.identifiers import doi_in_address, find_doi, find_isbns, find_issns, find_orcid

SICI = "10.5555/(SICI)1234-5679(199901)12:1<33::AID-TID4>3.0.CO;2-#"


@pytest.mark.parametrize(
    ("text", "doi"),
    [
        ("See 10.5555/müller.2020.", "10.5555/müller.2020"),
        ("https://doi.org/10.5555%2Fm%C3%BCller.2020", "10.5555/müller.2020"),
        (f"(doi:{SICI})", SICI),
        ("DOI：10.5555/j.issn.1234-5679.2020.03.004摘要：潮汐", "10.5555/j.issn.1234-5679.2020.03.004"),
        ("10.5555/tide.7，收稿", "10.5555/tide.7"),
        ("doi.10.5555/tide‐019‐7", "10.5555/tide-019-7"),
        ("10.5555/tide.\u200b7", "10.5555/tide.7"),
        ("10.5555.1/tide(7)", "10.5555.1/tide(7)"),
        ("10.5555/tide.7[Crossref]", "10.5555/tide.7"),
        ("10.5555/tide.7PubMed", "10.5555/tide.7"),
        ("10.5555/tide.7,10.5555/tide.8", "10.5555/tide.7"),
        ("https://doi.org/10.5555/tide.7/", "10.5555/tide.7"),
        ("10.5555/(ISSN)1234-5679", None),
        ("110.5555/7 and 10.5555/.", None),
    ],
)
def test_doi(text, doi):
    assert find_doi(text) == doi


def test_doi_in_address():
    assert doi_in_address("https://press.test/doi/10.5555/tide.7/full-text.html;jsessionid=4?x=1") == "10.5555/tide.7"
    assert doi_in_address(f"https://press.test/doi/{SICI[:-1]}K/abstract") == SICI[:-1] + "K"
    assert doi_in_address("https://press.test/search?q=10.5555/tide.7") is None


def test_numbers_need_their_check_digit():
    assert find_issns(["刊号1234-5679, eISSN 2434–561x", "12345679", "1234-5678", "0000-0000"]) == [
        "1234-5679",
        "2434-561X",
    ]
    assert find_isbns(["ISBN 978-0-306-40615-7 (print), 0-8044-2957-x", "978-0-306-40615-8"]) == [
        "9780306406157",
        "080442957X",
    ]
    assert find_orcid("https://orcid.org/0000-0002-1825-0097") == "0000-0002-1825-0097"
    assert find_orcid("0000-0002-1825-0098") is None
