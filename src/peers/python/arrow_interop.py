"""Checks that Tensormark reads what pyarrow and datasets write, and that they find the same in what it writes."""

import datetime
import decimal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import datasets
import pyarrow as pa

JAVA_SIDE = Path(__file__).resolve().parent.parent / "java/dev/tensormark/peers/Rewrite.java"
ROWS = 257


def many_types() -> pa.Table:
    makers: dict[str, tuple[pa.DataType, Callable[[int], object]]] = {
        "text": (pa.string(), lambda i: ["plain", "café", "漢字", "😀", ""][i % 5] * (i % 3)),
        "numbers": (pa.float32(), lambda i: i / 4),
        "large": (pa.large_string(), lambda i: "x" * (100_000 if i == 9 else i)),
        "view": (pa.string_view(), lambda i: "v" * (i % 30)),
        "bytes": (pa.binary(), lambda i: bytes([i % 256, 0])),
        "flag": (pa.bool_(), lambda i: i % 3 == 0),
        "small": (pa.int8(), lambda i: i % 200 - 100),
        "unsigned": (pa.uint64(), lambda i: 2**64 - 1 - i),
        "half": (pa.float16(), lambda i: i / 2),
        "time": (pa.timestamp("us", tz="UTC"), lambda i: i * 10**9),
        "day": (pa.date32(), lambda i: datetime.date(2026, 1, 1 + i % 28)),
        "money": (pa.decimal128(12, 2), lambda i: decimal.Decimal(i) / 4),
        "nothing": (pa.null(), lambda i: None),
        "words": (pa.list_(pa.string()), lambda i: ["w", None][: i % 3]),
        "views": (pa.list_(pa.string_view()), lambda i: ["a", "", "long enough to lie apart"] * (i % 200)),
        "long_list": (pa.large_list(pa.int64()), lambda i: list(range(i % 4))),
        "vector": (pa.list_(pa.float32(), 2), lambda i: [i, -i]),
        "nested": (pa.struct({"at": pa.list_(pa.timestamp("s")), "n": pa.int32()}), lambda i: {"at": [i], "n": i}),
        "pairs": (pa.map_(pa.string(), pa.int32()), lambda i: [("k", i)][: i % 2]),
        "kind": (pa.dictionary(pa.int32(), pa.string()), lambda i: "abc"[i % 3]),
    }
    return pa.table(
        {
            name: pa.array([None if (i + shift) % 7 == 0 else make(i) for i in range(ROWS)], kind)
            for shift, (name, (kind, make)) in enumerate(makers.items())
        }
    )


def inputs(folder: Path) -> Iterator[tuple[Path, pa.Table]]:
    table = many_types()
    for form, new_writer in {"stream": pa.ipc.new_stream, "file": pa.ipc.new_file}.items():
        for codec in (None, "lz4", "zstd"):
            path = folder / f"{form}-{codec}.arrow"
            with new_writer(path, table.schema, options=pa.ipc.IpcWriteOptions(compression=codec)) as writer:
                writer.write_table(table, max_chunksize=100)
            yield path, table
    labelled = datasets.Dataset.from_dict({"text": ["a", None, "é"] * 50, "label": [0, 1, 1] * 50})
    labelled = labelled.cast_column("label", datasets.ClassLabel(names=["no", "yes"]))
    labelled.save_to_disk(folder / "saved")
    saved = next((folder / "saved").glob("*.arrow"))
    yield saved, pa.ipc.open_stream(saved).read_all()


def main() -> None:
    datasets.disable_progress_bars()
    jar = sys.argv[1] if len(sys.argv) > 1 else "target/benchmarks.jar"
    with tempfile.TemporaryDirectory() as folder:
        tables = dict(inputs(Path(folder)))
        opens = "--add-opens=java.base/java.nio=ALL-UNNAMED"
        subprocess.run(["java", opens, "-cp", jar, JAVA_SIDE, *tables], check=True)
        for path, table in tables.items():
            rows = table.to_pylist()
            kept = [row for number, row in enumerate(rows) if number % 5 < 3]
            for suffix, expected in {"rows": rows, "batches": rows, "filtered": kept, "tokens": rows}.items():
                written = pa.ipc.open_stream(f"{path}.{suffix}").read_all()
                written.validate(full=True)
                written = written.select(table.column_names)
                assert written.schema.equals(table.schema, check_metadata=True), (path, suffix, written.schema)
                assert written.to_pylist() == expected, (path, suffix)
            if path.parent.name == "saved":
                loaded = datasets.Dataset.from_file(f"{path}.tokens")
                assert loaded.features["label"].names == ["no", "yes"]
                assert [row["attention_mask"] for row in loaded.select(range(2))] == [[1, 1, 1], None]
    print(f"All {len(tables)} files came back with the same values.")


if __name__ == "__main__":
    main()
