"""Prints what PyTorch gets from the Java side's weights, data and dropout masks, for the tests to compare with.

python training_reference.py FASHION_MNIST_DIR > ../../test/resources/dev/tensormark/workload/training/pytorch.json
"""

import itertools
import json
import sys
from pathlib import Path

import torch

import training_models as models

STEPS = 20


def first_losses(task: str, data: models.Batch, dtype: torch.dtype = torch.float32) -> list[float]:
    model = models.new_model(task, 0)
    model.follow(models.SplitMix(1))
    x, y = (part.to(dtype) if part.is_floating_point() else part for part in data)
    steps = models.losses(model.to(dtype), models.batches(task, (x, y)), STEPS)
    return [float(f"{loss:.8g}") for loss in itertools.islice(steps, STEPS)]


def accuracy(folder: Path, seed: int, divisor: int) -> float:
    x, y = models.idx_images(folder, "train")
    model = models.train_plainly("mnist", models.batches("mnist", (x / divisor, y)), 2, seed)
    x, y = models.idx_images(folder, "t10k")
    return round(float((model.eval()(x / divisor).argmax(1) == y).float().mean()), 4)


def main() -> None:
    x, y = models.generated_images(STEPS * models.BATCH_ROWS["mnist"])
    reference = {
        "torch": torch.__version__,
        "rnn": first_losses("rnn", models.sequences()),
        "mnist": first_losses("mnist", (x, y)),
        "mnistInFloat64": first_losses("mnist", (x, y), torch.float64),
        "mnistScaled": first_losses("mnist", (x / 256, y)),
        "fashionAccuracy": [accuracy(Path(sys.argv[1]), seed, 1) for seed in range(3)],
        "fashionAccuracyScaled": [accuracy(Path(sys.argv[1]), seed, 256) for seed in range(3)],
    }
    print("{\n" + ",\n".join(f'  "{name}": {json.dumps(value)}' for name, value in reference.items()) + "\n}")


if __name__ == "__main__":
    main()
