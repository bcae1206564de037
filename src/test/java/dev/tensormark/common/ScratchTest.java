package dev.tensormark.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScratchTest {
    @Test
    void aNewOneSweepsAwayThoseOfDeadRunsOnly() throws IOException {
        Path dead = Files.createTempDirectory("tensormark-forks-");
        Files.createFile(dead.resolve("in-use"));

        try (Scratch first = new Scratch();
                Scratch second = new Scratch()) {
            assertThat(dead).doesNotExist();
            assertThat(List.of(first.path(), second.path())).allMatch(Files::isDirectory);
        }
    }
}
