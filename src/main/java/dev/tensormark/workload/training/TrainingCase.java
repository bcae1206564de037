package dev.tensormark.workload.training;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.UserPaths;
import dev.tensormark.common.Values;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of one training case, read and checked.
 *
 * @param batch null for the task's usual one
 * @param mnistDir null for generated data
 * @param threads null for one thread a usable core
 */
record TrainingCase(
        Task task,
        Loop loop,
        int epochs,
        @Nullable Integer batch,
        @Nullable Path mnistDir,
        @Nullable Integer threads) {
    private static final int MAX_EPOCHS = 10_000;
    private static final int MAX_BATCH = 1_000_000;

    static TrainingCase parse(Map<String, String> params) {
        Task task = Values.choice("task", params.getOrDefault("task", "rnn"), Task.class);
        String batch = params.getOrDefault("batch", Values.AUTO);
        String folder = params.getOrDefault("mnistDir", Values.GENERATED);
        if (folder.isBlank()) {
            throw new BadInputException("mnistDir is empty. Give a folder, or " + Values.GENERATED + ".");
        }
        return new TrainingCase(
                task,
                Values.choice("loop", params.getOrDefault("loop", "vanilla"), Loop.class),
                Values.wholeNumber("epochs", params.getOrDefault("epochs", "1"), 1, MAX_EPOCHS),
                Values.fold(batch).equals(Values.AUTO)
                        ? null
                        : Values.wholeNumber("batch, unless auto,", batch, 1, MAX_BATCH),
                task == Task.RNN || Values.fold(folder).equals(Values.GENERATED) ? null : UserPaths.parse(folder),
                Values.threads(params.getOrDefault("threads", Values.AUTO)));
    }

    Map<String, String> toParams() {
        return Map.of(
                "task",
                task.toString(),
                "loop",
                loop.toString(),
                "epochs",
                String.valueOf(epochs),
                "batch",
                batch == null ? Values.AUTO : batch.toString(),
                "mnistDir",
                mnistDir == null ? Values.GENERATED : UserPaths.withoutHome(mnistDir.toString()),
                "threads",
                threads == null ? Values.AUTO : threads.toString());
    }

    int batchRows() {
        return requireNonNullElse(batch, task.usualBatch);
    }

    @Nullable
    IdxFiles files() {
        return mnistDir == null ? null : IdxFiles.find(mnistDir, "train");
    }

    /** Why so many examples cannot be trained on in this case's batches, or null. */
    @Nullable
    String obstacle(int examples) {
        if (batchRows() > examples) {
            return "A batch of " + batchRows() + " is more than the " + examples
                    + " examples that there are. Use a smaller batch.";
        }
        if (task == Task.MNIST && (batchRows() == 1 || examples % batchRows() == 1)) {
            return "Batch norm cannot train on one image, which a batch of " + batchRows() + " leaves of " + examples
                    + ". Use another batch.";
        }
        return null;
    }
}
