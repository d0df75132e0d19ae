"""A page is read on one core."""

import os
import subprocess
import sys

READER = """
import time
from scrapy_webextract import extract

html = "<h1>The swing bridge</h1>" + "<p>The harbour board voted on Tuesday to replace the bridge.</p>" * 2000
extract(html)
time.sleep(1)  # numpy's threads spin for a moment when they start
process, own = time.process_time(), time.thread_time()
for _ in range(3):
    extract(html)
print((time.process_time() - process) / (time.thread_time() - own))
"""


def test_extraction_leaves_numpys_threads_asleep():
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2", "OMP_NUM_THREADS": "2"}
    done = subprocess.run([sys.executable, "-c", READER], env=environment, capture_output=True, text=True, check=True)
    assert float(done.stdout) < 1.1
