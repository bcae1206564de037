"""Times Tensormark's workloads against their Python forms, and prints the ratios as a Markdown table.

Each case has a Java side, the source script's way, tuned peers, and perhaps a limit.
All stay alive and take short turns, so that they meet the same machine. Runs on Linux.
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
JAVA_SIDES = [HERE.parent / f"java/dev/tensormark/peers/{name}.java" for name in ("Turns", "Limits", "Products")]
JAVA, SCRIPT, LIMIT = "java", "script", "limit"
JVM_OPTIONS = [
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    # What JMH gives its forks, so that a Blackhole costs the same here.
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:CompileCommand=quiet",
    "-XX:CompileCommand=blackhole,org/openjdk/jmh/infra/Blackhole.consumeCompiler",
    "-DcompilerBlackholesEnabled=true",
]
# What the run command gives its forks. Otherwise a turn may time the page faults of a heap that is still growing.
STEADY_HEAP = ["-Xms256m", "-XX:+AlwaysPreTouch", "-XX:+UseTransparentHugePages"]
# An engine's threads spin for a while after a call, and would slow the other side.
QUIET_SECONDS = 0.08

type Round = dict[str, list[float]]
"""Each side's median call in every turn of one fresh set of processes."""


def commands(comparison: Comparison, setting: Setting) -> dict[str, list[str]]:
    params = [f"{name}={value}" for name, value in comparison.params.items()]
    java = ["java", *JVM_OPTIONS, *STEADY_HEAP, "-cp", f"{setting.jar}:{setting.scratch}"]
    python = [sys.executable, "-B", str(HERE / f"{comparison.workload}_turns.py")]
    sides = {JAVA: [*java, "dev.tensormark.peers.Turns", comparison.workload, *params]}
    sides |= {peer: [*python, *params, f"peer={peer}"] for peer in (SCRIPT, *comparison.tuned)}
    if comparison.has_limit:
        sides[LIMIT] = [*java, "dev.tensormark.peers.Limits", comparison.workload, *params]
    return sides


def take_turn(side: subprocess.Popen[str], seconds: float) -> float:
    assert side.stdin and side.stdout
    print(seconds, file=side.stdin, flush=True)
    answer = side.stdout.readline()
    if not answer:
        sys.exit(f"A side failed: {side.args!r}")
    time.sleep(QUIET_SECONDS)
    return float(answer)


def measure_round(comparison: Comparison, setting: Setting, turns: int, rng: random.Random) -> Round:
    environment = {**os.environ, **comparison.environment}
    with ExitStack() as stack:
        sides = {
            name: stack.enter_context(
                subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment)
            )
            for name, command in commands(comparison, setting).items()
        }
        # A side that warmed up while the others were still loading would have had less of the machine.
        for seconds in (0, comparison.warm_up_seconds):
            for side in sides.values():
                take_turn(side, seconds)
        times: Round = {name: [] for name in sides}
        for _ in range(turns):
            for name in rng.sample(list(sides), len(sides)):
                times[name].append(take_turn(sides[name], comparison.turn_seconds))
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


def ratios(rounds: list[Round], above: str, below: str) -> list[float]:
    """Each process lays out memory its own way, so a round counts once, however many turns it took."""
    return [statistics.median(a / b for a, b in zip(one[above], one[below], strict=True)) for one in rounds]


def with_interval(values: list[float]) -> str:
    rng = random.Random(1)
    resampled = sorted(statistics.geometric_mean(rng.choices(values, k=len(values))) for _ in range(2000))
    low, high = (resampled[math.floor(share * len(resampled))] for share in (0.025, 0.975))
    return f"{digits(statistics.geometric_mean(values))} ({digits(low)} to {digits(high)})"


def table_row(comparison: Comparison, rounds: list[Round]) -> str:
    def time_of(side: str) -> str:
        return duration(statistics.median(seconds for one in rounds for seconds in one[side]))

    tuned = sorted(comparison.tuned, key=lambda peer: statistics.geometric_mean(ratios(rounds, peer, JAVA)))
    cells = [
        comparison.workload,
        comparison.name,
        time_of(JAVA),
        time_of(SCRIPT),
        with_interval(ratios(rounds, SCRIPT, JAVA)),
        ", ".join(f"{peer} {time_of(peer)}" for peer in tuned),
        with_interval(ratios(rounds, tuned[0], JAVA)) if tuned else "",
        time_of(LIMIT) if comparison.has_limit else "",
        with_interval(ratios(rounds, JAVA, LIMIT)) if comparison.has_limit else "",
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a pattern for 'WORKLOAD CASE', such as meter or openvino")
    parser.add_argument("--jar", type=Path, default=Path("target/benchmarks.jar"))
    parser.add_argument("--pairs", type=int, default=10, help="fresh sets of processes for each comparison")
    parser.add_argument("--turns", type=int, default=10, help="turns for each side of a set")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--tokenizer", type=Path, help="a tokenizer.json, without which tokenizing is left out")
    arguments = parser.parse_args()
    if not arguments.jar.is_file():
        sys.exit(f"{arguments.jar} does not exist. Build it with: mvn package")

    print("| Workload | Case | Java | Script | Times as fast | Tuned peers | Over the fastest | Limit | Java / limit |")
    print("|---|---|--:|--:|--:|---|--:|--:|--:|")
    rng = random.Random(1)
    with tempfile.TemporaryDirectory() as scratch:
        setting = Setting(arguments.jar, Path(scratch), arguments.threads, arguments.tokenizer)
        subprocess.run(["javac", "-proc:none", "-cp", setting.jar, "-d", scratch, *JAVA_SIDES], check=True)
        for comparison in (one for workload in WORKLOADS for one in workload(setting)):
            if re.search(arguments.only, f"{comparison.workload} {comparison.name}"):
                rounds = [measure_round(comparison, setting, arguments.turns, rng) for _ in range(arguments.pairs)]
                print(table_row(comparison, rounds), flush=True)


if __name__ == "__main__":
    main()
