"""The two training models in PyTorch, with the data, first weights and dropout masks of the Java side."""

import gzip
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

type Batch = tuple[torch.Tensor, torch.Tensor]

BATCH_ROWS = {"rnn": 30, "mnist": 128}
DATA_SEED = 2026
DROPPED = 0.3


class SplitMix:
    """The numbers of Java's SplittableRandom."""

    def __init__(self, seed: int) -> None:
        self.seed = np.uint64(seed)
        self.drawn = 0

    def longs(self, count: int) -> NDArray[np.uint64]:
        z = self.seed + np.arange(self.drawn + 1, self.drawn + count + 1, dtype=np.uint64) * 0x9E3779B97F4A7C15
        self.drawn += count
        z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        return np.asarray(z ^ (z >> 31), np.uint64)

    def doubles(self, count: int) -> NDArray[np.float64]:
        return (self.longs(count) >> 11).astype(np.float64) * 2.0**-53

    def uniform(self, fan_in: int, *shape: int) -> torch.Tensor:
        return torch.tensor((2 * self.doubles(math.prod(shape)) - 1) / math.sqrt(fan_in)).float().reshape(shape)


def sequences() -> Batch:
    u = SplitMix(DATA_SEED).doubles(2 * 300 * 100 * 10)
    x = torch.tensor(np.sqrt(-2 * np.log(1 - u[::2])) * np.cos(2 * np.pi * u[1::2])).float().reshape(300, 100, 10)
    return x, x[..., :5] + x[..., 5:].roll(1, -1)


def generated_images(count: int = 60_000) -> Batch:
    random = SplitMix(DATA_SEED)
    lit_below = np.where(random.doubles(10 * 784) < 0.2, 128, 32).reshape(10, 784)
    pixels, labels = np.empty((count, 784), np.float32), np.empty(count, np.int64)
    for row in range(count):
        kind, wrong_label = (random.doubles(2) * [10, 100]).astype(int)
        labels[row] = wrong_label if wrong_label < 10 else kind
        bits = random.longs(784)
        pixels[row] = np.where((bits & 0xFF) < lit_below[kind], (bits >> 8) & 0xFF, 0)
    return torch.tensor(pixels - 0.5), torch.tensor(labels)


def idx_images(folder: Path, part: str) -> Batch:
    def content(name: str, header: int) -> NDArray[np.uint8]:
        return np.frombuffer(
            gzip.decompress((folder / f"{part}-{name}-ubyte.gz").read_bytes()), np.uint8, offset=header
        )

    pixels = torch.tensor(content("images-idx3", 16)).reshape(-1, 784).float() - 0.5
    return pixels, torch.tensor(content("labels-idx1", 8)).long()


def batches(task: str, data: Batch | None = None) -> list[Batch]:
    """Views of tensors that are in memory already, which is cheaper than any DataLoader."""
    x, y = data or (sequences() if task == "rnn" else generated_images())
    return list(zip(x.split(BATCH_ROWS[task]), y.split(BATCH_ROWS[task]), strict=True))


class Rnn(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.lstm = nn.LSTM(10, 20, batch_first=True)
        self.head = nn.Linear(20, 5)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.head(self.lstm(x)[0])

    def loss(self, batch: Batch) -> torch.Tensor:
        return nn.functional.mse_loss(self(batch[0]), batch[1])

    def follow(self, random: SplitMix) -> None:
        cell, head = random.uniform(20, 80, 32), random.uniform(20, 5, 21)
        parts = [cell[:, 22:], cell[:, :20], cell[:, 20], cell[:, 21], head[:, :20], head[:, 20]]
        for parameter, part in zip(self.parameters(), parts, strict=True):
            parameter.data.copy_(part)


class Mnist(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.hidden = nn.Linear(784, 128)
        self.norm = nn.BatchNorm1d(128)
        self.classifier = nn.Linear(128, 10)
        self.drop: Callable[[torch.Tensor], torch.Tensor] = lambda x: nn.functional.dropout(x, DROPPED, self.training)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.classifier(self.drop(self.norm(torch.tanh(self.hidden(x)))))

    def loss(self, batch: Batch) -> torch.Tensor:
        return nn.functional.cross_entropy(self(batch[0]), batch[1])

    def follow(self, random: SplitMix) -> None:
        for layer in (self.hidden, self.classifier):
            for parameter in (layer.weight, layer.bias):
                parameter.data.copy_(random.uniform(layer.in_features, *parameter.shape))

        def drop(x: torch.Tensor) -> torch.Tensor:
            kept = random.longs(x.numel() // 4).astype("<u8").view("<u2") >= round(DROPPED * 2**16)
            return x * (torch.tensor(kept).reshape(x.shape).to(x.dtype) / (1 - DROPPED))

        self.drop = drop


def new_model(task: str, seed: int) -> Rnn | Mnist:
    torch.manual_seed(seed)
    return Rnn() if task == "rnn" else Mnist()


def new_optimizer(model: nn.Module, fused: bool = False) -> torch.optim.Adam:
    return torch.optim.Adam(model.parameters(), lr=0.02, fused=fused)


def losses(model: Rnn | Mnist, data: list[Batch], epochs: int, fused: bool = False) -> Iterator[torch.Tensor]:
    """The plain loop."""
    optimizer = new_optimizer(model, fused)
    for _ in range(epochs):
        for batch in data:
            optimizer.zero_grad()
            loss = model.loss(batch)
            loss.backward()
            optimizer.step()
            yield loss.detach()


def train_plainly(task: str, data: list[Batch], epochs: int, seed: int) -> Any:  # noqa: ANN401
    model = new_model(task, seed)
    *_, last = losses(model, data, epochs)
    assert last.isfinite()
    return model
