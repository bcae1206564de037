"""Times Tensormark's workloads against their Python forms, and prints the ratios as a Markdown table.

Both sides stay alive and take short turns, so that they meet the same machine. Runs on Linux.
"""

import argparse
import math
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from comparisons import WORKLOADS, Comparison, Setting

HERE = Path(__file__).resolve().parent
JAVA_SIDE = HERE.parent / "java/dev/tensormark/peers/Turns.java"
TURN_SECONDS = 0.12
# An engine's threads spin for a while after a call, and would slow the other side.
QUIET_SECONDS = 0.08


def start_sides(comparison: Comparison, jar: Path, stack: ExitStack) -> list[subprocess.Popen[str]]:
    params = [f"{name}={value}" for name, value in comparison.params.items()]
    java = ["java", "--add-opens=java.base/java.nio=ALL-UNNAMED", "-cp", str(jar), str(JAVA_SIDE), comparison.workload]
    python = [sys.executable, "-B", str(HERE / f"{comparison.workload}_turns.py")]
    environment = {**os.environ, **comparison.environment}
    return [
        stack.enter_context(
            subprocess.Popen(side + params, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment)
        )
        for side in (java, python)
    ]


def take_turn(side: subprocess.Popen[str], seconds: float) -> float:
    assert side.stdin and side.stdout
    print(seconds, file=side.stdin, flush=True)
    answer = side.stdout.readline()
    if not answer:
        sys.exit(f"A side failed: {side.args!r}")
    time.sleep(QUIET_SECONDS)
    return float(answer)


def measure_pair(comparison: Comparison, jar: Path, turns: int, first: int) -> tuple[list[float], list[float]]:
    """Each turn's median call in one fresh pair of processes: Java's, then Python's."""
    times: tuple[list[float], list[float]] = ([], [])
    with ExitStack() as stack:
        sides = start_sides(comparison, jar, stack)
        for side in sides:
            take_turn(side, comparison.warm_up_seconds)
        for _ in range(turns):
            for index in (first, 1 - first):
                times[index].append(take_turn(sides[index], TURN_SECONDS))
    return times


def digits(value: float) -> str:
    return f"{value:.{max(0, 2 - math.floor(math.log10(value)))}f}"


def duration(seconds: float) -> str:
    unit, scale = next(
        pair
        for pair in [("s", 1), ("ms", 1e3), ("us", 1e6), ("ns", 1e9)]
        if seconds * pair[1] >= 0.1 or pair[0] == "ns"
    )
    return f"{digits(seconds * scale)} {unit}"


def table_row(comparison: Comparison, jar: Path, pairs: int, turns: int) -> str:
    measured = [measure_pair(comparison, jar, turns, pair % 2) for pair in range(pairs)]
    # Each process lays out memory its own way, so a pair counts once, however many turns it took.
    ratios = [statistics.median(p / j for j, p in zip(java, python, strict=True)) for java, python in measured]
    rng = random.Random(1)
    resampled = sorted(statistics.geometric_mean(rng.choices(ratios, k=pairs)) for _ in range(2000))
    low, high = (resampled[math.floor(share * len(resampled))] for share in (0.025, 0.975))
    java, python = (statistics.median(t for pair in measured for t in pair[side]) for side in (0, 1))
    ratio = f"{digits(statistics.geometric_mean(ratios))} ({digits(low)} to {digits(high)})"
    return f"| {comparison.workload} | {comparison.name} | {duration(java)} | {duration(python)} | {ratio} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a pattern for 'WORKLOAD CASE', such as meter or openvino")
    parser.add_argument("--jar", type=Path, default=Path("target/benchmarks.jar"))
    parser.add_argument("--pairs", type=int, default=10, help="pairs of processes for each comparison")
    parser.add_argument("--turns", type=int, default=10, help="turns for each side of a pair")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--tokenizer", type=Path, help="a tokenizer.json, without which tokenizing is left out")
    arguments = parser.parse_args()
    if not arguments.jar.is_file():
        sys.exit(f"{arguments.jar} does not exist. Build it with: mvn package")

    print("| Workload | Case | Java | Python | Times as fast (95% interval) |\n|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        setting = Setting(arguments.jar, Path(scratch), arguments.threads, arguments.tokenizer)
        for comparison in (one for workload in WORKLOADS for one in workload(setting)):
            if re.search(arguments.only, f"{comparison.workload} {comparison.name}"):
                print(table_row(comparison, arguments.jar, arguments.pairs, arguments.turns), flush=True)


if __name__ == "__main__":
    main()
