"""What the Python sides of side_by_side.py share: NAME=VALUE arguments, and turns that standard input grants."""

import statistics
import sys
import time
import timeit
from collections.abc import Callable

# Calls are timed in groups of at least this length, so that reading the clock does not count.
SHORTEST_SAMPLE_SECONDS = 200e-6


def read_params() -> dict[str, str]:
    return dict(argument.split("=", 1) for argument in sys.argv[1:])


def serve(statement: str, names: dict[str, object], between: Callable[[], object] = lambda: None) -> None:
    """Answers each turn with the statement's median time in seconds. A statement spares Python the cost of a call."""
    timer = timeit.Timer(statement, "import gc; gc.enable()", globals=names)
    group = 1
    for turn in sys.stdin:
        samples: list[float] = []
        end = time.perf_counter() + float(turn)
        while not samples or time.perf_counter() < end:
            seconds = timer.timeit(group)
            between()
            samples.append(seconds / group)
            group *= 2 if seconds < SHORTEST_SAMPLE_SECONDS else 1
        print(statistics.median(samples), flush=True)
