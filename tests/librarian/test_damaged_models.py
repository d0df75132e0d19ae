"""A model that is damaged is refused by name before any page is read, and none crashes extraction."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path
from random import Random

import odd_site
import pytest
from library import QUICK, SPIDER, paper

from scrapy_webextract import extract
from scrapy_webextract.cli import main
from scrapy_webextract.core.model.files import SHIPPED, ModelError
from scrapy_webextract.core.model.lesson_files import load_lessons, save_lessons
from scrapy_webextract.core.model.rules import Rule

FIRST_FORMAT = Path(__file__).with_name("taught-by-0.1.0.model")
STRANGERS = (None, True, -1, 10**400, 1e308, float("nan"), "", "(x", [], [[1.0]], ["x"], {}, {"title": {}})


@pytest.fixture(params=[1, 2], ids="format {}".format)
def sound(request, tmp_path):
    if request.param == 1:
        return FIRST_FORMAT
    first = load_lessons(str(FIRST_FORMAT))[0]
    rules = {"volume": [Rule("number", "div.k1#<div.slip#slip-", before="Slip "), Rule("installed")]}
    save_lessons([replace(first, rules=rules)], file := tmp_path / "sound.model")
    assert extract(odd_site.page(0), model=str(file)).volume == "301"
    return file


@pytest.fixture
def outcome(tmp_path):
    """Gives the article of a taught page, or None if the model, as bytes or as a zip's members, is refused."""
    files = (tmp_path / f"{number}.model" for number in range(10_000))

    def tried(content):
        if isinstance(content, bytes):
            (file := next(files)).write_bytes(content)
        else:
            with zipfile.ZipFile(file := next(files), "w") as archive:
                for name, data in content.items():
                    archive.writestr(name, data)
        try:
            load_lessons(str(file))
        except ModelError as error:
            assert str(file) in str(error)
            return None
        return extract(odd_site.page(0), model=str(file))

    return tried


def members_of(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def with_a_byte_changed(data, at, random):
    return data[:at] + bytes([data[at] ^ random.randrange(1, 256)]) + data[at + 1 :]


def test_a_file_or_a_member_that_is_cut_short_is_refused(sound, outcome):
    random, data, members = Random(0), sound.read_bytes(), members_of(sound)
    for length in (0, len(data) - 1, *random.sample(range(len(data)), 60)):
        assert outcome(data[:length]) is None, length
    for name, member in members.items():
        assert outcome({other: members[other] for other in members if other != name}) is None
        for length in (0, len(member) - 1, *random.sample(range(len(member)), 20)):
            assert outcome(members | {name: member[:length]}) is None, (name, length)


def test_a_changed_byte_is_refused_or_changes_nothing(sound, outcome):
    random, data = Random(1), sound.read_bytes()
    right = outcome(data)
    for at in (*random.sample(range(len(data)), 30), *range(len(data) - 85, len(data))):
        assert outcome(with_a_byte_changed(data, at, random)) in (None, right), at


@pytest.mark.filterwarnings("ignore:overflow")
def test_a_spoilt_crf_inside_a_sound_zip_never_crashes(outcome):
    random, members = Random(2), members_of(FIRST_FORMAT)
    crf = members["lesson-0.crfsuite"]
    assert outcome(members | {"blocks.crfsuite": crf[:-9]}) is None
    spoilt = [with_a_byte_changed(crf, at, random) for at in (*range(80), *random.sample(range(len(crf)), 60))]
    articles = [outcome(members | {"lesson-0.crfsuite": one}) for one in spoilt]
    assert None in articles
    assert all(0 <= share <= 1 for article in articles if article for share in article.confidence.values())


def test_values_of_the_wrong_shape_never_crash(sound, outcome):
    random, members, articles = Random(3), members_of(sound), []
    for _ in range(250):
        holder = manifest = json.loads(members["manifest.json"])
        key = "lessons"
        while holder[key] and isinstance(holder[key], list | dict) and random.random() < 0.85:
            holder = holder[key]
            key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        holder[key] = random.choice(STRANGERS)
        articles.append(outcome(members | {"manifest.json": json.dumps(manifest)}))
    assert articles.count(None) > len(articles) / 2
    assert all(0 <= share <= 1 for article in articles if article for share in article.confidence.values())


def test_every_command_and_a_crawl_refuse_before_any_page_is_read(tmp_path, capsys, server, crawl):
    (tmp_path / "cut.model").write_bytes(FIRST_FORMAT.read_bytes()[:5000])
    (tmp_path / "whole.model").write_bytes(SHIPPED.read_bytes())
    with zipfile.ZipFile(tmp_path / "newer.model", "w") as archive:
        archive.writestr("manifest.json", json.dumps({"version": 999}))
    url = server.add("/a", paper(1))
    for name, cause in {"cut": "damaged", "whole": "to install", "newer": "999", "absent": "be read"}.items():
        model = str(tmp_path / f"{name}.model")
        for command in (
            ["extract", url, "--model"],
            ["inspect", url, "-o", str(tmp_path / "report.html"), "--model"],
            ["evaluate", "unread.jsonl", "unread", "--model"],
            ["train", "unread.jsonl", "unread", "-o", str(tmp_path / "new.model"), "--base"],
        ):
            assert main([*command, model]) == 2
            message = capsys.readouterr().err
            assert model in message
            assert cause in message

    settings = QUICK | {"WEBEXTRACT_MODEL": str(tmp_path / "newer.model")}
    refused = crawl(spider=SPIDER, arguments={"urls": url}, settings=settings)
    assert "newer.model has format version 999" in refused.log
    assert (refused.returncode, server.hits) == (1, [])
