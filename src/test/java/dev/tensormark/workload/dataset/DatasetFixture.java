package dev.tensormark.workload.dataset;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Opens a small dataset for each test, and checks afterwards that no Arrow memory leaked. */
abstract class DatasetFixture {
    static final List<String> TEXTS = TestData.texts(95);

    @TempDir
    Path folder;

    Path file;
    Dataset input;
    private long memoryBefore;

    @BeforeEach
    void open() {
        memoryBefore = Scope.allocator().getAllocatedMemory();
        file = TestData.write(folder.resolve("in.arrow"), TEXTS);
        input = Dataset.open(file);
    }

    @AfterEach
    void nothingLeaks() {
        input.close();
        assertThat(Scope.allocator().getAllocatedMemory()).isEqualTo(memoryBefore);
    }
}
