package dev.tensormark.gate.bisect;

import dev.tensormark.common.AtomicFiles;
import dev.tensormark.common.JsonFiles;
import dev.tensormark.common.MaskingModule;
import dev.tensormark.common.StoredJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FileUtils;

/** The steps of a search so far. They are kept in the cache folder until it ends, so that the same command takes it up again. */
final class Journal {
    private static final int FORMAT_VERSION = 1;

    private final Path file;
    private final List<Step> steps = new ArrayList<>();
    private int next;

    private record Stored(int formatVersion, List<Step> steps) {}

    /** The identity holds all that the steps depend on. */
    Journal(Path cache, String identity, boolean afresh) {
        file = cache.resolve("bisect").resolve(DigestUtils.sha256Hex(identity).substring(0, 32) + ".json");
        if (!afresh && Files.exists(file)) {
            steps.addAll(StoredJson.readVersioned(file, Stored.class, FORMAT_VERSION, "Give --restart.").steps);
        }
    }

    List<Step> steps() {
        return List.copyOf(steps);
    }

    /** The next step as it was taken before, or else as it is taken now. */
    Step step(Supplier<Step> take, Consumer<String> warn) {
        if (next == steps.size()) {
            steps.add(take.get());
            try {
                AtomicFiles.write(
                        file,
                        JsonFiles.mapper()
                                .addModule(new MaskingModule())
                                .build()
                                .writeValueAsBytes(new Stored(FORMAT_VERSION, steps)));
            } catch (IOException e) {
                warn.accept("The search cannot be resumed, since " + file
                        + " cannot be written. TENSORMARK_CACHE_DIR names another folder.");
            }
        }
        return steps.get(next++);
    }

    void discard() {
        FileUtils.deleteQuietly(file.toFile());
    }
}
