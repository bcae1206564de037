package dev.tensormark.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MavenGateTest {
    @TempDir
    Path project;

    @BeforeEach
    void storeResults() throws IOException {
        Files.createDirectories(project.resolve("results/latest-but-one"));
        Files.createFile(project.resolve("old.jar"));
    }

    @ParameterizedTest
    @CsvSource({
        "old.jar, ab|--base|old.jar|a b$|--profile|quick|--new|made.jar|--no-budgets",
        "absent.jar, ab|--base|absent.jar|a b$|--profile|quick|--new|made.jar|--no-budgets",
        "origin/main, ab|--base-ref|origin/main|a b$|--profile|quick|--new|made.jar|--no-budgets",
        "results/latest-but-one, compare|results/latest-but-one|results/latest"
    })
    void theValueChoosesTheCommand(String against, String command) {
        gate(against, false).check();
        assertThat(gate(against, false).command()).containsExactly(command.split("\\|"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"results/latest", "./results/x/../latest/jmh.json", "made.jar"})
    void whatTheBuildReplacesIsRefused(String against) {
        assertThatThrownBy(gate(against, false)::check).hasMessageContaining("This build replaces " + against);
    }

    @Test
    void onlyStoredResultsNeedTheBuildsOwnRun() {
        gate("old.jar", true).check();
        gate("main", true).check();
        assertThatThrownBy(gate("results/latest-but-one", true)::check)
                .hasMessageContaining("leave out -Dtensormark.skip");
    }

    private MavenGate gate(String against, boolean runSkipped) {
        return new MavenGate(project, against, runSkipped, "a b$", "quick", Path.of("made.jar"));
    }
}
