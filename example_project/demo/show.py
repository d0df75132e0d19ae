"""Prints an export in short: python -m demo.show articles.jsonl"""

import json
import sys
from pathlib import Path

WIDTH = 100

with Path(sys.argv[1]).open(encoding="utf-8") as lines:
    rows = [json.loads(line) for line in lines]
for row in rows:
    print(f"\n{row['url']}")
    for name in ("status", "reason", "title", "author", "date", "journal", "doi", "license", "abstract", "body"):
        if value := row[name]:
            text = " ".join(("; ".join(value) if isinstance(value, list) else value).split())
            print(f"  {name:<9}{text[:WIDTH]}{'…' if len(text) > WIDTH else ''}")
    if row["references"]:
        print(f"  {'cites':<9}{len(row['references'])} works")
sys.exit(0 if rows else "The export is empty.")
