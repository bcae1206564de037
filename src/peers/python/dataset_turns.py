"""The map and filter cases on Hugging Face datasets.

The script's way is one process and Python objects. The tuned peers are:
- num-proc: the same with a process for each core.
- arrow: batches in Arrow's format, with one call for a batch. It makes Python values only where a case reads them.
- encode-batch-fast: the tokenizers library on strings that are in memory already, with no file read or written.
"""

import tempfile
from pathlib import Path

import datasets
import numpy as np

import turns

BATCH_ROWS = 1000
FORMATS = {"arrow": None, "nd4j": "numpy", "table": "pandas", "pytorch": "torch", "tensorflow": "tensorflow"}
ARGUMENTS = {
    "mapIdentity": "",
    "mapIdentityBatched": "batched=True,",
    "mapNoOpBatched": "lambda batch: None, batched=True,",
    "mapTokenize": "lambda batch: tokenizer(batch['text']), batched=True,",
    "filter": "",
    "readingMap": "lambda row: (row['text'], row['numbers'], row)[2],",
    "readingFilter": "lambda row: (row['text'], row['numbers'], True)[2],",
}
ARROW_CONVERSIONS = {
    "arrow": "batch",
    "nd4j": "[column.to_numpy() for column in batch.columns]",
    "table": "batch.to_pandas()",
}


def arguments_in_arrow(method: str, form: str) -> str:
    function = {
        "filter": "np.ones(len(batch), bool)",
        "readingMap": "(batch.to_pydict(), batch)[1]",
        "readingFilter": "(batch.to_pydict(), np.ones(len(batch), bool))[1]",
        "mapNoOpBatched": f"({ARROW_CONVERSIONS[form]}, None)[1]",
    }.get(method, "batch")
    return f"lambda batch: {function}, batched=True,"


def serve_tokenizers_alone(dataset: datasets.Dataset, file: str) -> None:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(file)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    batches = [batch["text"] for batch in dataset.iter(BATCH_ROWS)]
    assert tokenizer.encode_batch_fast(batches[0])[0].ids == tokenizer.encode(batches[0][0]).ids
    columns = "[(one.ids, one.type_ids, one.attention_mask) for one in tokenizer.encode_batch_fast(texts)]"
    turns.serve(f"for texts in batches: {columns}", {"tokenizer": tokenizer, "batches": batches})


def main() -> None:
    params = turns.read_params()
    method, peer, kind = params["method"], params["peer"], FORMATS[params["format"]]
    datasets.disable_progress_bars()
    dataset = datasets.Dataset.from_file(params["datasetFile"])
    if peer == "encode-batch-fast":
        serve_tokenizers_alone(dataset, params["tokenizer"])
        return
    dataset.set_format("arrow" if peer == "arrow" else kind, "numbers" if kind in ("torch", "tensorflow") else None)
    names: dict[str, object] = {"dataset": dataset, "np": np}
    if method == "mapTokenize":
        from transformers import BertTokenizerFast

        tokenizer = BertTokenizerFast(tokenizer_file=params["tokenizer"], do_lower_case=False)
        assert set(tokenizer("a")) == {"input_ids", "token_type_ids", "attention_mask"}
        names["tokenizer"] = tokenizer
    arguments = arguments_in_arrow(method, params["format"]) if peer == "arrow" else ARGUMENTS[method]
    arguments += f"num_proc={params['threads']}," if peer == "num-proc" else ""

    with tempfile.TemporaryDirectory() as folder:

        def delete_output() -> None:
            for shard in Path(folder).iterdir():
                shard.unlink()

        names["output"] = str(Path(folder) / "output.arrow")
        # A given fingerprint spares datasets from hashing the function, and no cached result is ever found.
        operation = "filter" if method in ("filter", "readingFilter") else "map"
        call = f"dataset.{operation}({arguments} cache_file_name=output, new_fingerprint='new')"
        turns.serve(f"assert len({call}) == len(dataset)", names, delete_output)


if __name__ == "__main__":
    main()
