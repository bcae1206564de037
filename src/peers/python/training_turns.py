"""One training run in plain PyTorch."""

import itertools

import torch

import training_models
import turns


def main() -> None:
    params = turns.read_params()
    torch.set_num_threads(int(params["threads"]))
    task, epochs = params["task"], int(params["epochs"])
    data = training_models.batches(task)
    seeds = itertools.count()
    turns.serve("run()", {"run": lambda: training_models.train_plainly(task, data, epochs, next(seeds))})


if __name__ == "__main__":
    main()
