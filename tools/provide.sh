#!/bin/sh
# Makes sure that something is there: provide.sh venv PYTHON, provide.sh browser PYTHON, provide.sh redis or provide.sh tex.
set -eu

debian_install() {
    command -v apt-get >/dev/null || return 1
    as_root=""
    [ "$(id -u)" = 0 ] || as_root=sudo
    $as_root apt-get update -qq || true
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Starts the browser that a crawl would: the one in WEBEXTRACT_BROWSER or on PATH, else Playwright's own.
browser_starts() {
    "$python" - <<'PYTHON'
import asyncio
import sys

from scrapy_webextract.browser.standalone import BrowserError, Renderer


async def start():
    async with Renderer():
        pass


try:
    asyncio.run(start())
except BrowserError as error:
    sys.exit(str(error))
PYTHON
}

case "$1" in
venv)
    [ -x .venv/bin/pip ] && exit
    "$2" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || {
        echo "Python 3.11 or later is needed. Name one with: make PYTHON=python3.11 ..." >&2
        exit 1
    }
    "$2" -c 'import ensurepip' 2>/dev/null || debian_install python3-venv || true
    "$2" -m venv .venv
    ;;
browser)
    python=$2
    browser_starts 2>/dev/null && exit
    if [ -z "${WEBEXTRACT_BROWSER:-}" ]; then
        echo "Installing Playwright's Chromium"
        "$python" -m playwright install --only-shell chromium >/dev/null 2>&1 && browser_starts 2>/dev/null && exit
        echo "That gave no working browser; installing the system's"
        debian_install chromium-headless-shell chromium-sandbox fonts-liberation || true
    fi
    browser_starts
    ;;
redis)
    command -v redis-server >/dev/null || debian_install redis-server || {
        echo "The tests need redis-server on PATH. Install it with your system's package manager." >&2
        exit 1
    }
    ;;
tex)
    for program in bibtex pdflatex biber pandoc; do
        command -v $program >/dev/null || debian_install texlive-latex-base biber pandoc ||
            echo "Without $program on PATH, the tests that cite with it are skipped." >&2
    done
    ;;
esac
