"""The Python side of side_by_side.py. Takes NAME=VALUE arguments; answers a turn in seconds with its median call."""

import statistics
import sys
import time

import numpy as np

import engines

TOLERANCES = {"f32": 1e-5, "bf16": 1e-2}


def main() -> None:
    params = dict(argument.split("=", 1) for argument in sys.argv[1:])
    shape = (int(params["batch"]), *map(int, params["shape"].split("x")))
    features = np.random.default_rng(14).standard_normal(shape, dtype=np.float32)

    def new_job() -> engines.Job:
        output = np.full_like(features, np.nan)
        return engines.Job(
            params["model"], params["library"], int(params["threads"]), params["precision"], features, output
        )

    reference, job = new_job(), new_job()
    engines.onnxruntime_package(reference)()
    call: engines.Call = getattr(engines, params["way"])(job)
    call()
    np.testing.assert_allclose(job.output, reference.output, atol=TOLERANCES[job.precision])

    for turn in sys.stdin:
        calls = []
        end = time.perf_counter() + float(turn)
        while (start := time.perf_counter()) < end:
            call()
            calls.append(time.perf_counter() - start)
        print(statistics.median(calls), flush=True)


if __name__ == "__main__":
    main()
