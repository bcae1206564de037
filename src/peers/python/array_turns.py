"""numpy.array on a list of arrays, where array i holds i x size, i x size + 1, and so on."""

import math

import numpy as np

import turns


def main() -> None:
    params = turns.read_params()
    shape = tuple(map(int, params["shape"].split("x")))
    batch = int(params["batch"])
    expected = np.arange(batch * math.prod(shape)).astype(np.float32).reshape(batch, *shape)
    arrays = [row.copy() for row in expected]
    np.testing.assert_array_equal(np.array(arrays), expected)
    turns.serve("array(arrays)", {"array": np.array, "arrays": arrays})


if __name__ == "__main__":
    main()
