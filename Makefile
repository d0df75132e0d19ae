PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
INSTALLED := .venv/installed
AS_INSTALLED = cd build && PYTHONPATH="$(CURDIR)/build/bench"
NEEDED_CORPUS = $(or $(CORPUS),$(error Name the corpus: make $@ CORPUS=FOLDER))

.PHONY: demo test bench model lint browser redis tex

demo: $(INSTALLED) browser
	cd example_project && "$(BIN)/scrapy" crawl journals -O articles.jsonl && "$(BIN)/python" -m demo.show articles.jsonl

test: lint browser redis tex
	"$(BIN)/pytest" --numprocesses auto --dist worksteal

# Both take CORPUS=FOLDER; see docs/speed.md and docs/accuracy.md.
# bench times what pip installs. It also takes EARLIER=FOLDER, a checkout to compare with, and PAGES=N for each set.
bench: $(INSTALLED) browser
	rm -rf build/bench build/earlier build/lib*
	"$(BIN)/python" -m pip install --quiet --editable ".[bench]"
	"$(BIN)/python" -m pip install --quiet --no-deps --target build/bench .
	$(if $(EARLIER),"$(BIN)/python" -m pip install --quiet --target build/earlier "$(abspath $(EARLIER))")
	$(AS_INSTALLED) "$(BIN)/python" ../benchmarks/extraction.py "$(abspath $(NEEDED_CORPUS))" --captures training/captures \
		$(if $(EARLIER),--earlier earlier) $(if $(PAGES),--pages $(PAGES))
	$(AS_INSTALLED) "$(BIN)/python" ../benchmarks/crawl.py "$(abspath $(NEEDED_CORPUS))/journals"

model: $(INSTALLED) browser
	"$(BIN)/python" -m scrapy_webextract.training "$(NEEDED_CORPUS)" build/training --invented invented/pages.jsonl.xz --ship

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
