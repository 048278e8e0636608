"""What the benchmarks share."""

from statistics import median, quantiles
from time import perf_counter
from typing import NamedTuple


class Row(NamedTuple):
    what: str
    ours: str
    baseline: str = ""


def timed(job, *arguments):
    """Seconds taken, and the result."""
    start = perf_counter()
    result = job(*arguments)
    return perf_counter() - start, result


def median_seconds(job, repeats=5):
    return median(timed(job)[0] for _ in range(repeats))


def p95(samples):
    return quantiles(samples, n=20, method="inclusive")[-1]


def shown(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def spread(samples):
    return f"{shown(median(samples))} (p95 {shown(p95(samples))})"
