"""Meters as Python training code keeps them: a deque, read through NumPy. Each read follows an update."""

import itertools
from collections import defaultdict, deque

import numpy as np

import turns

STATEMENTS = {
    "update": "meter.update(value())",
    "median": "meter.update(value()); meter.median()",
    "average": "meter.update(value()); meter.average()",
    "bufferUpdate": "update_all(buffer, keyed_values())",
}


class Meter:
    def __init__(self, window: int) -> None:
        self.recent: deque[float] = deque(maxlen=window)
        self.count = 0
        self.total = 0.0

    def update(self, value: float) -> None:
        self.recent.append(value)
        self.count += 1
        self.total += value

    def median(self) -> object:
        return np.median(np.array(list(self.recent)))

    def average(self) -> object:
        return np.mean(np.array(list(self.recent)))


class PlainMeter(Meter):
    """For so few values, Python's own sort and sum are quicker than making an array."""

    def median(self) -> object:
        ordered = sorted(self.recent)
        return (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2

    def average(self) -> object:
        return sum(self.recent) / len(self.recent)


def update_all(buffer: defaultdict[str, Meter], values: dict[str, float]) -> None:
    """Does less than the source script, which also asks of each value whether it is a tensor."""
    for key, value in values.items():
        buffer[key].update(value)


def main() -> None:
    params = turns.read_params()
    window, keys = int(params["window"]), int(params["keys"])
    values = np.random.default_rng(50).random((1 << 13, keys)).tolist()
    meter = PlainMeter(window) if params["peer"] == "plain" else Meter(window)
    for number in range(2 * window):
        meter.update(number)
    assert meter.median() == meter.average() == (3 * window - 1) / 2
    names = {
        "meter": meter,
        "buffer": defaultdict(lambda: Meter(window)),
        "update_all": update_all,
        "value": itertools.cycle([value for row in values for value in row]).__next__,
        "keyed_values": itertools.cycle([{f"loss_{i}": v for i, v in enumerate(row)} for row in values]).__next__,
    }
    turns.serve(STATEMENTS[params["method"]], names)


if __name__ == "__main__":
    main()
