"""Times Tensormark's workloads against their Python forms, and prints the ratios as a Markdown table.

Both sides stay alive and take short turns, so that they meet the same machine. Runs on Linux.
"""

import argparse
import math
import os
import platform
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
JAVA_SIDE = HERE.parent / "java/dev/tensormark/peers/InferenceTurns.java"
WARM_UP_SECONDS = 0.5
TURN_SECONDS = 0.12
# An engine's threads spin for a while after a call, and would slow the other side.
QUIET_SECONDS = 0.08


@dataclass(frozen=True)
class Comparison:
    name: str
    java: list[str]
    python: list[str]
    environment: dict[str, str]


def inference(jar: Path, scratch: Path, threads: int) -> Iterator[Comparison]:
    model = scratch / "metricgan.onnx"
    subprocess.run(["java", "-jar", jar, "model", "export", model], check=True, capture_output=True)
    architecture = "x64" if platform.machine() == "x86_64" else platform.machine()
    with zipfile.ZipFile(jar) as archive:
        onnxruntime = archive.extract(f"ai/onnxruntime/native/linux-{architecture}/libonnxruntime.so", scratch)
    found = re.search(r"OpenVINO's library: (.*)", subprocess.check_output(["java", "-jar", jar, "devices"], text=True))
    if not found:
        sys.exit(f"OpenVINO is not installed. Install it with: java -jar {jar} setup openvino")
    libraries = {"onnxruntime": onnxruntime, "openvino": found[1]}
    environment = {**os.environ, "LD_LIBRARY_PATH": str(Path(found[1]).parent)}

    for engine, way, precision, batch in [
        ("onnxruntime", "onnxruntime_library", "f32", 1),
        ("onnxruntime", "onnxruntime_library", "f32", 14),
        ("onnxruntime", "onnxruntime_package", "f32", 14),
        ("openvino", "openvino_static", "f32", 1),
        ("openvino", "openvino_static", "f32", 14),
        ("openvino", "openvino_script", "f32", 14),
        ("openvino", "openvino_script", "bf16", 14),
    ]:
        shared = [f"model={model}", f"batch={batch}", "shape=63x257", f"threads={threads}", f"precision={precision}"]
        yield Comparison(
            f"{way}, {precision}, batch {batch}",
            ["java", "-cp", str(jar), str(JAVA_SIDE), *shared, f"engine={engine}", "device=cpu", "shapes=static"],
            [sys.executable, str(HERE / "inference_turns.py"), *shared, f"way={way}", f"library={libraries[engine]}"],
            environment,
        )


def take_turn(side: subprocess.Popen[str], seconds: float) -> float:
    assert side.stdin and side.stdout
    print(seconds, file=side.stdin, flush=True)
    answer = side.stdout.readline()
    if not answer:
        sys.exit(f"A side failed: {side.args!r}")
    time.sleep(QUIET_SECONDS)
    return float(answer)


def measure_pair(comparison: Comparison, turns: int, first: int) -> tuple[list[float], list[float]]:
    """Each turn's median call in one fresh pair of processes: Java's, then Python's."""
    times: tuple[list[float], list[float]] = ([], [])
    with ExitStack() as stack:
        sides = [
            stack.enter_context(
                subprocess.Popen(
                    command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=comparison.environment
                )
            )
            for command in (comparison.java, comparison.python)
        ]
        for side in sides:
            take_turn(side, WARM_UP_SECONDS)
        for _ in range(turns):
            for index in (first, 1 - first):
                times[index].append(take_turn(sides[index], TURN_SECONDS))
    return times


def table_row(comparison: Comparison, pairs: int, turns: int) -> str:
    measured = [measure_pair(comparison, turns, pair % 2) for pair in range(pairs)]
    # Each process lays out memory its own way, so a pair counts once, however many turns it took.
    ratios = [statistics.median(j / p for j, p in zip(java, python, strict=True)) for java, python in measured]
    rng = random.Random(1)
    resampled = sorted(statistics.geometric_mean(rng.choices(ratios, k=pairs)) for _ in range(2000))
    low, high = (resampled[math.floor(share * len(resampled))] for share in (0.025, 0.975))
    java_ms, python_ms = (1000 * statistics.median(t for pair in measured for t in pair[side]) for side in (0, 1))
    ratio = f"{statistics.geometric_mean(ratios):.3f} ({low:.3f} to {high:.3f})"
    return f"| {comparison.name} | {java_ms:.2f} | {python_ms:.2f} | {ratio} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="run the comparisons whose names hold this text")
    parser.add_argument("--jar", type=Path, default=Path("target/benchmarks.jar"))
    parser.add_argument("--pairs", type=int, default=10, help="pairs of processes for each comparison")
    parser.add_argument("--turns", type=int, default=10, help="turns for each side of a pair")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    arguments = parser.parse_args()
    if not arguments.jar.is_file():
        sys.exit(f"{arguments.jar} does not exist. Build it with: mvn package")

    print("| Python side | Java (ms) | Python (ms) | Java / Python (95% interval) |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for comparison in inference(arguments.jar, Path(scratch), arguments.threads):
            if arguments.only in comparison.name:
                print(table_row(comparison, arguments.pairs, arguments.turns), flush=True)


if __name__ == "__main__":
    main()
