package dev.tensormark.suite.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensormark.common.UnavailableException;
import dev.tensormark.serve.openvino.InstallSearch;
import dev.tensormark.serve.openvino.OpenVinoInstall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Shell scripts stand in for the installers, so nothing is downloaded. */
@DisabledOnOs(OS.WINDOWS)
class OpenVinoSetupTest {
    @TempDir
    Path home;

    private InstallSearch search;

    @BeforeEach
    void useAnEmptyPath() throws IOException {
        Path bin = Files.createDirectory(home.resolve("bin"));
        search = new InstallSearch(Map.of("PATH", bin.toString()), home, List.of());
    }

    @Test
    void installsOnceAndIsFoundAfterwards() throws IOException {
        installer("micromamba", "lib", 0);
        OpenVinoInstall install = setUp();
        assertThat(setUp()).isEqualTo(install).isEqualTo(search.find());
        assertThat(calls())
                .singleElement()
                .asString()
                .contains("--override-channels", "libopenvino=" + OpenVinoSetup.VERSION);
    }

    @Test
    void fallsBackToPipAndKeepsNothingOfTheFailedAttempt() throws IOException {
        installer("conda", "lib", 1);
        installer("python3", "openvino/libs", 0);
        assertThat(setUp().library()).startsWith(search.ownFolder().resolve("openvino/libs"));
        assertThat(search.ownFolder().resolve("lib")).doesNotExist();
        assertThat(calls().get(1)).contains("--no-deps", "--python-version 3.", "openvino==" + OpenVinoSetup.VERSION);
    }

    @Test
    void aFailureNamesTheLogAndLeavesNoInstall() throws IOException {
        installer("mamba", "lib", 1);
        assertThatThrownBy(this::setUp).isInstanceOf(UnavailableException.class).hasMessageContaining(".log");
        assertThat(search.ownFolder()).doesNotExist();
    }

    @Test
    void saysWhatItNeeds() {
        assertThatThrownBy(this::setUp).hasMessageContaining("needs micromamba, mamba, conda or Python");
    }

    private OpenVinoInstall setUp() throws IOException {
        return new OpenVinoSetup(search, line -> {}).run();
    }

    private List<String> calls() throws IOException {
        return Files.readAllLines(home.resolve("calls"));
    }

    private void installer(String name, String libraryFolder, int status) throws IOException {
        Path libraries = search.ownFolder().resolve(libraryFolder);
        Path script = Files.writeString(
                home.resolve("bin").resolve(name),
                "#!/bin/sh\necho \"$*\" >> '%s'\nmkdir -p '%s'\n: > '%2$s/libopenvino_c.so.1'\nexit %d\n"
                        .formatted(home.resolve("calls"), libraries, status));
        assertThat(script.toFile().setExecutable(true)).isTrue();
    }
}
