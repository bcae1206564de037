"""Stacking a list of arrays, where array i holds i x size, i x size + 1, and so on."""

import math

import numpy as np

import turns

STATEMENTS = {
    "script": "np.array(arrays)",
    # Joining along the first axis gives the same bytes as numpy.stack, and spares its Python code for each array.
    "numpy-out": "np.concatenate(arrays, out=out)",
    "torch-out": "torch.stack(arrays, out=out)",
}


def main() -> None:
    params = turns.read_params()
    shape = tuple(map(int, params["shape"].split("x")))
    batch = int(params["batch"])
    expected = np.arange(batch * math.prod(shape)).astype(np.float32).reshape(batch, *shape)
    names: dict[str, object] = {"np": np, "arrays": [row.copy() for row in expected]}
    if params["peer"] == "numpy-out":
        names["out"] = np.zeros((batch * shape[0], *shape[1:]), np.float32)
    if params["peer"] == "torch-out":
        import torch

        torch.set_num_threads(int(params["threads"]))
        names |= {"torch": torch, "arrays": [torch.tensor(row) for row in expected], "out": torch.zeros(expected.shape)}
    statement = STATEMENTS[params["peer"]]
    np.testing.assert_array_equal(np.asarray(eval(statement, names)).ravel(), expected.ravel())
    turns.serve(statement, names)


if __name__ == "__main__":
    main()
