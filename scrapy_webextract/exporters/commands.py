"""Scrapy's own commands, taught the reference formats: they check `-O out.bib` before any add-on is loaded."""

from argparse import Namespace

from scrapy.commands import BaseRunSpiderCommand, crawl, runspider
from scrapy.exceptions import UsageError
from scrapy.utils.project import inside_project

from scrapy_webextract.exporters import FEED_EXPORTERS


class _WithReferenceFormats(BaseRunSpiderCommand):
    def process_options(self, args: list[str], opts: Namespace) -> None:
        assert self.settings is not None
        known = self.settings["FEED_EXPORTERS_BASE"]
        known.update({name: path for name, path in FEED_EXPORTERS.items() if name not in known}, "default")
        super().process_options(args, opts)


class Crawl(_WithReferenceFormats, crawl.Command):
    def run(self, args: list[str], opts: Namespace) -> None:
        if not inside_project():  # Scrapy checks that for its own commands only
            raise UsageError("The crawl command is only available from within a project.", print_help=False)
        super().run(args, opts)


class RunSpider(_WithReferenceFormats, runspider.Command):
    pass
