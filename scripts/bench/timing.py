"""Samples of time and memory."""

import math
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager


class Results:
    """Samples by what was measured. Times are in milliseconds and memory in megabytes."""

    def __init__(self) -> None:
        self.samples: dict[str, list[float]] = defaultdict(list)

    def add(self, name: str, sample: float) -> None:
        self.samples[name].append(sample)

    @contextmanager
    def timed(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.add(name, (time.perf_counter() - started) * 1000)

    def median(self, name: str) -> float:
        return statistics.median(self.samples.get(name) or [math.nan])

    def p99(self, name: str) -> float:
        ordered = sorted(self.samples[name])
        return ordered[math.ceil(len(ordered) * 0.99) - 1]


def expect(holds: bool, what: str) -> None:
    """A figure for a wrong answer would mean nothing."""
    if not holds:
        raise SystemExit(f"wrong answer: {what}")
