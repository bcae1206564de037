"""The mask model through one of the ways in engines.py."""

import numpy as np

import engines
import turns

TOLERANCES = {"f32": 1e-5, "bf16": 1e-2}


def main() -> None:
    params = turns.read_params()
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
    turns.serve("call()", {"call": call})


if __name__ == "__main__":
    main()
