package dev.tensormark.gate.bisect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tensormark.common.AtomicFiles;
import dev.tensormark.testing.Released;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredJournalTest {
    @TempDir
    Path cache;

    @Test
    void anInterruptedSearchKeepsEveryStepWhenItGoesOn() throws IOException {
        Path stored = Released.FOLDER.resolve("bisection/journal.json");
        Path file = cache.resolve("bisect/" + DigestUtils.sha256Hex("search").substring(0, 32) + ".json");
        AtomicFiles.write(file, Files.readString(stored));
        Journal journal = new Journal(cache, "search", false);
        Supplier<Step> measure = () -> {
            throw new AssertionError("A stored step was measured again.");
        };

        Step ends = journal.step(measure, warning -> {});
        Step second = journal.step(measure, warning -> {});
        // A further step makes it write all of them again.
        journal.step(() -> second, warning -> {});

        assertThat(ends.commit().subject()).isEqualTo("Change 4");
        assertThat(ends.ratio()).isCloseTo(2.639, within(0.001));
        assertThat(Released.values(file)).containsKey("/steps/2/purpose").containsAllEntriesOf(Released.values(stored));
    }
}
