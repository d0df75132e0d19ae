import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
from scrapy import Field
from scrapy.settings import Settings

from scrapy_webextract import Addon, Article, ArticleItem
from scrapy_webextract.core.options import Options
from scrapy_webextract.middlewares import RenderMiddleware
from scrapy_webextract.settings import Config


def config(**values):
    return Config.from_settings(Settings({f"WEBEXTRACT_{name}": value for name, value in values.items()}))


@pytest.mark.parametrize("module", ["scrapy_webextract", "scrapy_webextract.workers.worker"])
def test_the_core_imports_neither_scrapy_nor_playwright(module):
    code = f"import sys, {module}; print(sorted({{'scrapy', 'playwright'}} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_a_crawl_that_renders_nothing_imports_neither_playwright_nor_the_model():
    code = "import sys, scrapy_webextract.addon; print(sorted({'numpy', 'playwright'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_the_item_declares_every_field():
    class Shelved(ArticleItem):
        shelf = Field()

    assert set(Shelved.fields) - set(ArticleItem.fields) == {"shelf"}
    assert set(ArticleItem.fields) == {field.name for field in fields(Article)}


@pytest.mark.parametrize("priority", ["project", "spider", "cmdline"])
def test_the_users_settings_survive(priority):
    settings = Settings()
    own = {
        "DOWNLOAD_HANDLERS": {"https": "own.Handler"},
        "DOWNLOADER_MIDDLEWARES": {"scrapy_webextract.middlewares.RenderMiddleware": 123},
        "FEED_EXPORTERS": {"csv": "own.Csv"},
        "FEED_EXPORT_ENCODING": "utf-16",
    }
    settings.setdict(own, priority)
    Addon().update_settings(settings)
    assert settings.getdict("DOWNLOAD_HANDLERS") == own["DOWNLOAD_HANDLERS"]
    assert settings["DOWNLOADER_MIDDLEWARES"]["scrapy_webextract.middlewares.RenderMiddleware"] == 123
    assert RenderMiddleware not in settings["DOWNLOADER_MIDDLEWARES"]
    assert settings["FEED_EXPORTERS"]["csv"] == "own.Csv"
    assert "bib" in settings["FEED_EXPORTERS"]
    assert settings["FEED_EXPORT_ENCODING"] == "utf-16"


def test_the_addon_adds_its_components_and_utf8_feeds():
    settings = Settings()
    Addon().update_settings(settings)
    assert RenderMiddleware in settings["DOWNLOADER_MIDDLEWARES"]
    assert settings["FEED_EXPORT_ENCODING"] == "utf-8"


def test_options_are_read_from_command_line_text():
    parsed = config(
        METHOD="structure",
        ASSUME_ARTICLE="False",
        VOTE_THRESHOLD="60",
        TITLE_KEYWORDS="study,survey",
        TITLE_LENGTH="5,80",
        TITLE_WEIGHTS='{"length": 2}',
    )
    assert parsed.options == Options(
        method="structure",
        vote_threshold=60,
        title_keywords=("study", "survey"),
        title_length=(5, 80),
        title_weights={"length": 2.0},
    )


def test_defaults():
    assert (config().options, config().render) == (Options(), "always")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("RENDER", "sometimes"),
        ("WORKERS", "0"),
        ("RENDER_WAIT", "soon"),
        ("TITLE_LENGTH", "5"),
        ("GLYPH", "star"),
        ("FIELDS", {"text": "bodies"}),
        ("FIELDS", "title"),
    ],
)
def test_a_wrong_setting_is_refused_by_name(name, value):
    with pytest.raises(ValueError, match=f"(?i){name}"):
        config(**{name: value})


def test_every_setting_and_stat_is_in_the_docs():
    root = Path(__file__).parents[2]
    docs = (root / "docs" / "settings.md").read_text(encoding="utf-8")
    patterns = ("*.py", "browser/**/*.py", "middlewares/*.py")
    plugin = [path for pattern in patterns for path in (root / "scrapy_webextract").glob(pattern)]
    source = "".join(path.read_text(encoding="utf-8") for path in plugin)
    names = {f"WEBEXTRACT_{field.name.upper()}" for field in fields(Options)}
    names.update(re.findall(r'(?<=")(?:WEBEXTRACT_[A-Z_]+|webextract/[a-z_/]+)', source))
    assert sorted(name for name in names if f"`{name}" not in docs) == []


def test_a_reactor_other_than_asyncios_is_refused(tmp_path):
    spider = "import scrapy\nclass Empty(scrapy.Spider):\n    name = 'empty'\n"
    (tmp_path / "spider.py").write_text(spider)
    settings = {
        "ADDONS": '{"scrapy_webextract.Addon": 500}',
        "TWISTED_REACTOR": "twisted.internet.selectreactor.SelectReactor",
        "FORCE_CRAWLER_PROCESS": True,
    }
    command = [sys.executable, "-m", "scrapy", "runspider", "spider.py"]
    command += [f"--set={name}={value}" for name, value in settings.items()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=240)
    assert done.returncode == 1
    assert "needs Scrapy's asyncio reactor" in done.stderr
