package dev.tensormark.peers;

import dev.tensormark.workload.dataset.Dataset;
import dev.tensormark.workload.dataset.Tokenizer;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/** The Java side of {@code arrow_interop.py}: writes each given file again, in each way that a dataset can. */
final class Rewrite {
    private Rewrite() {}

    public static void main(String[] files) {
        for (String file : files) {
            // One thread, so that the predicate can count rows, and batches that cut across the file's own.
            Dataset.Options options = new Dataset.Options(33, 1, null);
            AtomicInteger row = new AtomicInteger();
            try (Dataset input = Dataset.open(Path.of(file));
                    Dataset view = input.filter(any -> row.getAndIncrement() % 5 < 3, options);
                    Tokenizer tokenizer = Tokenizer.open("generated")) {
                input.mapRows(same -> same, options.writingTo(Path.of(file + ".rows")))
                        .close();
                input.mapBatches(same -> same, options.writingTo(Path.of(file + ".batches")))
                        .close();
                view.mapBatches(same -> same, options.writingTo(Path.of(file + ".filtered")))
                        .close();
                input.mapBatches(batch -> tokenizer.encode(batch, "text"), options.writingTo(Path.of(file + ".tokens")))
                        .close();
            }
        }
    }
}
