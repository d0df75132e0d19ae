"""Compiles the core's busiest modules with mypyc.

Without a compiler, in an editable install or with WEBEXTRACT_COMPILE=0, they stay plain Python.
"""

import os
import shutil
import sysconfig
import warnings
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_ext import build_ext

CORE = Path("scrapy_webextract/core")
# Where the time goes. The rest would only make the build longer, and Python has to pickle or inspect some of it.
# mypyc cannot read a Final tuple of floats, so these modules have none.
HOT = {
    "page": "blocks builder elements formulas model notation tags tex wrapping",
    "text": "*",
    "metadata": "__init__ records values",
    "structure": "*",
    "segment": "areas cuts",
    "features": "*",
    "model": "labelling trees",
    "fields": "license partial reading references surroundings title title_forms",
    "fields/abstract": "*",
    "fields/authors": "affiliations claims features lists markup names positions selections winnowing",
    "fields/body": "choice running",
    "fields/date": "*",
    "fields/status": "*",
}
# A build has none of the dependencies, and must not differ where it happens to find them.
MYPY_FLAGS = (
    "--config-file=",
    f"--cache-dir={os.devnull}",
    "--no-site-packages",
    "--ignore-missing-imports",
    "--follow-imports=silent",
)


def can_compile() -> bool:
    compiler = (os.environ.get("CC") or sysconfig.get_config_var("CC") or "cl").split()[0]
    has_headers = Path(sysconfig.get_path("include"), "Python.h").exists()
    return os.environ.get("WEBEXTRACT_COMPILE") != "0" and bool(shutil.which(compiler)) and has_headers


class Compiled(Distribution):
    def has_ext_modules(self) -> bool:
        return can_compile()


class Compile(build_ext):
    """Translates only when a wheel is really built, since that takes most of a minute."""

    def run(self) -> None:
        if self.editable_mode or not can_compile():
            return
        from mypyc.build import mypycify

        patterns = [f"{folder}/{name}.py" for folder, names in HOT.items() for name in names.split()]
        modules = [str(file) for pattern in patterns for file in sorted(CORE.glob(pattern))]
        try:
            extensions = mypycify(
                [*MYPY_FLAGS, *modules], opt_level="2", debug_level="0", group_name="scrapy_webextract"
            )
            if os.name == "posix":
                extensions[0].extra_compile_args += [
                    "-fvisibility=hidden",  # so that the modules call one another directly
                    "-Wno-misleading-indentation",  # a check that takes minutes on a file of this size
                ]
            self.distribution.ext_modules = extensions
            self.swig_opts = None
            self.finalize_options()
            super().run()
        except (Exception, SystemExit) as error:
            warnings.warn(f"The core is installed as plain Python, which is slower: {error}", stacklevel=1)
            for part in Path(self.build_lib).rglob(f"*{sysconfig.get_config_var('EXT_SUFFIX')}"):
                part.unlink()


setup(distclass=Compiled, cmdclass={"build_ext": Compile})
