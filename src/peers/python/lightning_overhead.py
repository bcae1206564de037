"""Prints what Lightning's Trainer adds to a plain PyTorch loop, from runs that alternate in one process."""

import logging
import math
import statistics
import time
import warnings
from collections.abc import Callable

import pytorch_lightning as lightning
import torch

import training_models as models

PAIRS = 12
STUDENT_95 = 2.201  # For 11 degrees of freedom.
EPOCHS = {"rnn": 20, "mnist": 2}


class Wrapped(lightning.LightningModule):  # type: ignore[misc]
    def __init__(self, model: models.Rnn | models.Mnist) -> None:
        super().__init__()
        self.model = model

    def training_step(self, batch: models.Batch) -> torch.Tensor:
        return self.model.loss(batch)

    def configure_optimizers(self) -> torch.optim.Adam:
        return models.new_optimizer(self.model)


def train_with_lightning(task: str, data: list[models.Batch], epochs: int, seed: int) -> None:
    quiet = {
        "logger": False,
        "enable_checkpointing": False,
        "enable_progress_bar": False,
        "enable_model_summary": False,
    }
    loader = torch.utils.data.DataLoader(data, batch_size=None)
    lightning.Trainer(max_epochs=epochs, accelerator="cpu", **quiet).fit(Wrapped(models.new_model(task, seed)), loader)


def main() -> None:
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    loops: list[Callable[[str, list[models.Batch], int, int], object]] = [models.train_plainly, train_with_lightning]
    for task, epochs in EPOCHS.items():
        data = models.batches(task)
        log_ratios = []
        for seed in range(PAIRS + 1):
            seconds = [0.0, 0.0]
            for side in (seed % 2, 1 - seed % 2):
                start = time.perf_counter()
                loops[side](task, data, epochs, seed)
                seconds[side] = time.perf_counter() - start
            log_ratios.append(math.log(seconds[1] / seconds[0]))
        mean, margin = statistics.mean(log_ratios[1:]), STUDENT_95 * statistics.stdev(log_ratios[1:]) / PAIRS**0.5
        print(f"{task}: {math.expm1(mean):+.1%} ({math.expm1(mean - margin):+.1%} to {math.expm1(mean + margin):+.1%})")


if __name__ == "__main__":
    main()
