"""The cases that side_by_side.py times, workload by workload."""

import importlib.util
import os
import platform
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa

ROWS = 500_000
SENTENCE = "The small grey turtle was surprisingly fast when challenged."


@dataclass(frozen=True)
class Setting:
    jar: Path
    scratch: Path
    threads: int
    tokenizer: Path | None


@dataclass(frozen=True)
class Comparison:
    """Every side gets the same parameters, and reads those that it knows. A Python side also gets `peer`."""

    workload: str
    name: str
    params: Mapping[str, object]
    environment: dict[str, str] = field(default_factory=dict)
    warm_up_seconds: float = 1
    tuned: tuple[str, ...] = ()
    """The peers that an expert might write, beside the source script's way."""
    has_limit: bool = False
    """Whether Limits.java times the part of the work that no port can avoid."""
    turn_seconds: float = 0.12


def inference(setting: Setting) -> Iterator[Comparison]:
    jar = setting.jar
    model = setting.scratch / "metricgan.onnx"
    subprocess.run(["java", "-jar", jar, "model", "export", model], check=True, capture_output=True)
    architecture = "x64" if platform.machine() == "x86_64" else platform.machine()
    with zipfile.ZipFile(jar) as archive:
        onnxruntime = archive.extract(f"ai/onnxruntime/native/linux-{architecture}/libonnxruntime.so", setting.scratch)
    found = re.search(r"OpenVINO's library: (.*)", subprocess.check_output(["java", "-jar", jar, "devices"], text=True))
    if not found:
        sys.exit(f"OpenVINO is not installed. Install it with: java -jar {jar} setup openvino")
    libraries = {"onnxruntime": onnxruntime, "openvino": found[1]}
    shared = {"model": model, "shape": "63x257", "threads": setting.threads, "device": "cpu", "shapes": "static"}

    for way, precision, batch in [
        ("onnxruntime_library", "f32", 1),
        ("onnxruntime_library", "f32", 14),
        ("onnxruntime_package", "f32", 14),
        ("openvino_static", "f32", 1),
        ("openvino_static", "f32", 14),
        ("openvino_script", "f32", 14),
        ("openvino_script", "bf16", 14),
    ]:
        engine = way.partition("_")[0]
        own = {"engine": engine, "way": way, "library": libraries[engine], "precision": precision, "batch": batch}
        environment = {"LD_LIBRARY_PATH": os.path.dirname(found[1])}
        yield Comparison("inference", f"{way}, {precision}, batch {batch}", {**shared, **own}, environment)


def array(setting: Setting) -> Iterator[Comparison]:
    for shape, batches in {"1": [1], "28x28": [10, 100, 1000], "3x224x224": [1, 10, 100]}.items():
        for batch in batches:
            params = {"src": "cpu", "dst": "cpu", "shape": shape, "batch": batch, "threads": setting.threads}
            name, tuned = f"{batch} of {shape}", ("numpy-out", "torch-out")
            yield Comparison("array", name, params, tuned=tuned, has_limit=shape == "3x224x224")


def meter(setting: Setting) -> Iterator[Comparison]:
    for method in ["update", "median", "average", "bufferUpdate"]:
        tuned = ("plain",) if method in ("median", "average") else ()
        yield Comparison("meter", method, {"method": method, "window": 50, "keys": 8}, tuned=tuned)


def dataset(setting: Setting) -> Iterator[Comparison]:
    file = setting.scratch / "dataset.arrow"
    numbers = np.random.default_rng(5).integers(10, size=ROWS).astype(np.float32)
    table = pa.table({"text": [SENTENCE] * ROWS, "numbers": numbers})
    with pa.ipc.new_stream(file, table.schema) as writer:
        writer.write_table(table, max_chunksize=1000)
    with zipfile.ZipFile(setting.jar) as archive:
        has_tensors = "native/lib/pytorch.properties" in archive.namelist()
    modules = {"pytorch": "torch", "tensorflow": "tensorflow"}
    tensors = [name for name, module in modules.items() if has_tensors and importlib.util.find_spec(module)]

    cases = [("mapIdentity", "arrow"), ("mapIdentityBatched", "arrow"), ("filter", "arrow")]
    cases += [("readingMap", "arrow"), ("readingFilter", "arrow")]
    cases += [("mapNoOpBatched", form) for form in ["arrow", "nd4j", "table", *tensors]]
    cases += [("mapTokenize", "arrow")] if setting.tokenizer else []
    shared = {"datasetFile": file, "tokenizer": setting.tokenizer or "generated", "threads": setting.threads}
    for method, form in cases:
        name = f"{method}, {form}" if method == "mapNoOpBatched" else method
        tuned = {
            "mapTokenize": ("num-proc", "encode-batch-fast"),
            "mapNoOpBatched": ("num-proc", "arrow") if form in ("arrow", "nd4j", "table") else ("num-proc",),
        }.get(method, ("num-proc", "arrow"))
        params = {**shared, "method": method, "format": form}
        # On a VM, the first file written after a pause can take over 100 ms. That call must not fill a turn alone.
        yield Comparison("dataset", name, params, {"HF_HUB_OFFLINE": "1"}, 3, tuned, has_limit=True, turn_seconds=1)


def training(setting: Setting) -> Iterator[Comparison]:
    for task, epochs in {"rnn": 10, "mnist": 1}.items():
        params = {"task": task, "epochs": epochs, "threads": setting.threads}
        name = f"{task}, {epochs} {'epochs' if epochs > 1 else 'epoch'}"
        yield Comparison("training", name, params, {}, 2, ("fused", "compiled"), has_limit=True)


WORKLOADS = [inference, array, meter, dataset, training]
