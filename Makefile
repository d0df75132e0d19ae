PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
INSTALLED := .venv/installed
NEEDED_CORPUS = $(or $(CORPUS),$(error Name the corpus: make $@ CORPUS=FOLDER))

.PHONY: demo test bench model lint browser redis tex

demo: $(INSTALLED) browser
	cd example_project && "$(BIN)/scrapy" crawl journals -O articles.jsonl && "$(BIN)/python" -m demo.show articles.jsonl

test: lint browser redis tex
	"$(BIN)/pytest" --numprocesses auto --dist worksteal

# Both take CORPUS=FOLDER; see docs/speed.md and docs/accuracy.md.
bench: $(INSTALLED) browser
	"$(BIN)/python" -m pip install --quiet --editable ".[bench]"
	"$(BIN)/python" -m compileall -q scrapy_webextract  # as pip has done for the peers
	"$(BIN)/python" benchmarks/extraction.py "$(NEEDED_CORPUS)"
	"$(BIN)/python" benchmarks/crawl.py "$(NEEDED_CORPUS)/journals"

model: $(INSTALLED) browser
	"$(BIN)/python" -m scrapy_webextract.training "$(NEEDED_CORPUS)" build/training --ship

lint: $(INSTALLED)
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"

$(INSTALLED): setup.cfg setup.py pyproject.toml
	@sh tools/provide.sh venv "$(PYTHON)"
	"$(BIN)/python" -m pip install --quiet --editable ".[test]"
	touch $@

browser: $(INSTALLED)
	@sh tools/provide.sh browser "$(BIN)/python"

redis:
	@sh tools/provide.sh redis

tex:
	@sh tools/provide.sh tex
