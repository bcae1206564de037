"""One training run in PyTorch: the script's plain loop, with fused Adam, or with that and torch.compile."""

import itertools

import torch

import training_models
import turns


def main() -> None:
    params = turns.read_params()
    torch.set_num_threads(int(params["threads"]))
    task, epochs, peer = params["task"], int(params["epochs"]), params["peer"]
    data = training_models.batches(task)
    seeds = itertools.count()

    def run() -> None:
        model = training_models.new_model(task, next(seeds))
        if peer == "compiled":
            # The code is compiled in the first run, before any turn, and reused for each new model.
            model.loss = torch.compile(model.loss)  # type: ignore[method-assign]
        *_, last = training_models.losses(model, data, epochs, fused=peer != "script")
        assert last.isfinite()

    run()
    turns.serve("run()", {"run": run})


if __name__ == "__main__":
    main()
