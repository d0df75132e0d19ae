PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
INSTALLED := .venv/installed

.PHONY: demo test lint browser redis

demo: $(INSTALLED) browser
	cd example_project && "$(BIN)/scrapy" crawl journals -O articles.jsonl && "$(BIN)/python" -m demo.show articles.jsonl

test: lint browser redis
	"$(BIN)/pytest" --numprocesses auto --dist worksteal

lint: $(INSTALLED)
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"

$(INSTALLED): setup.cfg pyproject.toml
	@sh tools/provide.sh venv "$(PYTHON)"
	"$(BIN)/python" -m pip install --quiet --editable ".[test]"
	touch $@

browser: $(INSTALLED)
	@sh tools/provide.sh browser "$(BIN)/python"

redis:
	@sh tools/provide.sh redis
