"""The direction of imports, also of those inside functions and for type checking."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import scrapy_webextract

PACKAGE = Path(scrapy_webextract.__file__).parent
LAYERS = ("text", "page", "metadata", "segment", "structure", "features", "model", "fields")
PLAIN_VALUES = ("article", "options", "garbage")  # modules of the core that any layer may import


def imports():
    """Each module with each that it imports, as the parts of their full names."""
    for file in PACKAGE.rglob("*.py"):
        module = file.relative_to(PACKAGE.parent).with_suffix("").parts
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((module, tuple(alias.name.split("."))) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                origin = (*(module[: -node.level] if node.level else ()), *filter(None, (node.module or "").split(".")))
                yield from ((module, (*origin, alias.name)) for alias in node.names)


IMPORTS = list(imports())
OWN = [(module[1:], imported[1:]) for module, imported in IMPORTS if imported[0] == PACKAGE.name]


def test_the_core_imports_nothing_above_it_nor_a_crawler_or_browser():
    assert not [pair for pair in OWN if pair[0][0] == "core" and pair[1][:1] != ("core",)]
    foreign = ("scrapy", "scrapy_playwright", "playwright", "twisted")
    assert not [(module, imported) for module, imported in IMPORTS if module[1] == "core" and imported[0] in foreign]


def test_each_layer_of_the_core_imports_only_those_before_it():
    assert {file.parent.name for file in PACKAGE.glob("core/*/__init__.py")} == set(LAYERS)
    rank = dict.fromkeys(PLAIN_VALUES, -1) | {name: number for number, name in enumerate(LAYERS)}
    top = len(LAYERS)
    inside = [(module, imported) for module, imported in OWN if module[0] == imported[0] == "core"]
    assert not [pair for pair in inside if rank.get(pair[1][1], top) > rank.get(pair[0][1], top)]


def test_no_packages_import_each_other_even_by_way_of_others():
    graph = {}
    for module, imported in OWN:
        if imported and imported[0] != module[0]:
            graph.setdefault(module[0], set()).add(imported[0])
    order = list(TopologicalSorter(graph).static_order())  # raises CycleError, which names the cycle
    assert order.index("core") < order.index("cli")


def test_a_plain_extraction_loads_neither_lessons_nor_scrapy():
    script = "import sys, scrapy_webextract; scrapy_webextract.extract('<p>A page</p>'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "scrapy_webextract.core.fields.assembly" in loaded
    assert not [name for name in loaded if "lesson" in name or "taught" in name or name in ("scrapy", "playwright")]
