"""The nine map and filter cases on Hugging Face datasets, in one process as in the source script."""

import tempfile
from pathlib import Path

import datasets

import turns

FORMATS = {"arrow": None, "nd4j": "numpy", "table": "pandas", "pytorch": "torch", "tensorflow": "tensorflow"}
ARGUMENTS = {
    "mapIdentity": "",
    "mapIdentityBatched": "batched=True,",
    "mapNoOpBatched": "lambda batch: None, batched=True,",
    "mapTokenize": "lambda batch: tokenizer(batch['text']), batched=True,",
    "filter": "",
}


def main() -> None:
    params = turns.read_params()
    method, kind = params["method"], FORMATS[params["format"]]
    datasets.disable_progress_bars()
    dataset = datasets.Dataset.from_file(params["datasetFile"])
    dataset.set_format(kind, columns="numbers" if kind in ("torch", "tensorflow") else None)
    names: dict[str, object] = {"dataset": dataset}
    if method == "mapTokenize":
        from transformers import BertTokenizerFast

        tokenizer = BertTokenizerFast(tokenizer_file=params["tokenizer"], do_lower_case=False)
        assert set(tokenizer("a")) == {"input_ids", "token_type_ids", "attention_mask"}
        names["tokenizer"] = tokenizer

    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "output.arrow"
        names["output"] = str(output)
        # A given fingerprint spares datasets from hashing the function, and no cached result is ever found.
        operation = "filter" if method == "filter" else "map"
        call = f"dataset.{operation}({ARGUMENTS[method]} cache_file_name=output, new_fingerprint='new')"
        turns.serve(f"assert len({call}) == len(dataset)", names, lambda: output.unlink(missing_ok=True))


if __name__ == "__main__":
    main()
