"""Extraction in processes of its own, and the one place where a page or its failure becomes an article."""

import os

EXTRACTION_TIMEOUT = 120.0  # seconds


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
