"""Runs commands in turns and compares what their whole process trees cost. Linux only.

    costs = interleave({"ours": lambda: measure(ours), "peer": lambda: measure(peer)}, rounds=3)
    print(HEADER)
    print(row("job", costs["ours"], costs["peer"], units=2000))

Whatever the calling process does meanwhile, such as serving pages from a thread, is not counted.
"""

import ctypes
import os
import resource
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import psutil

_PR_SET_CHILD_SUBREAPER = 36
_MB = 1 << 20
HEADER = (
    "| Job | CPU ratio (range) | CPU ms, ours / peer | Wall ms, ours / peer | Peak MB, ours / peer |\n"
    "|---|---|---|---|---|"
)


@dataclass(frozen=True)
class Cost:
    cpu: float  # seconds
    wall: float  # seconds
    memory: float  # MB, at the peak


def measure(command: Sequence[str | Path], highest_code: int = 0, **keywords: Any) -> Cost:
    """Runs a command to the end of its last process. The keywords are those of `subprocess.Popen`.

    The caller must have no other child process. The command's output is shown only if it fails.
    """
    # A process's time is credited to whoever reaps it, so orphans have to come to us.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with tempfile.TemporaryFile() as output, _memory_samples() as samples:
        cpu, start = _reaped_seconds(), time.perf_counter()
        code = subprocess.Popen(command, **{"stdout": output, "stderr": output, **keywords}).wait()
        wall = time.perf_counter() - start
        if not 0 <= code <= highest_code:
            output.seek(0)
            raise RuntimeError(f"{command} failed:\n{output.read()[-4000:].decode(errors='replace')}")
        with suppress(ChildProcessError):
            while os.wait():
                pass
    return Cost(_reaped_seconds() - cpu, wall, max(samples, default=0))


def interleave(runs: Mapping[str, Callable[[], Cost]], rounds: int) -> dict[str, list[Cost]]:
    """Each run once a round, in alternating order, so that a machine's drift hits all alike."""
    costs: dict[str, list[Cost]] = {name: [] for name in runs}
    for number in range(rounds):
        for name in list(runs)[:: -1 if number % 2 else 1]:
            costs[name].append(runs[name]())
    return costs


def row(job: str, ours: Sequence[Cost], peer: Sequence[Cost], units: int = 1, peer_units: int | None = None) -> str:
    """A line under HEADER: medians over the rounds, with times for one unit of work (a page, say)."""
    sides = ((ours, units), (peer, peer_units or units))
    cpu = [[1000 * cost.cpu / count for cost in costs] for costs, count in sides]
    wall = [[1000 * cost.wall / count for cost in costs] for costs, count in sides]
    memory = [[cost.memory for cost in costs] for costs, _ in sides]
    ratios = [theirs / mine for mine, theirs in zip(*cpu, strict=True)]
    pairs = (" / ".join(f"{median(side):,.1f}" for side in figure) for figure in (cpu, wall))
    peaks = " / ".join(f"{max(side):,.0f}" for side in memory)
    return f"| {job} | {median(ratios):.2f}x ({min(ratios):.2f}-{max(ratios):.2f}) | {' | '.join(pairs)} | {peaks} |"


def memory_of(processes: Sequence[psutil.Process]) -> float:
    """In MB, with shared pages divided among those who share them (PSS)."""
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / _MB


def _reaped_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@contextmanager
def _memory_samples() -> Iterator[list[float]]:
    samples: list[float] = []
    done = threading.Event()

    def sample() -> None:
        pause = 0.05  # short at first, for commands that end at once
        while not done.wait(pause):
            samples.append(memory_of(psutil.Process().children(recursive=True)))
            pause = min(pause * 1.2, 1.0)

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield samples
    finally:
        done.set()
        sampler.join()
