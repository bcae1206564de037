package dev.tensormark.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class UserPathsTest {
    private static final Path MODEL = Path.of(System.getProperty("user.home"), "models", "a.onnx");

    @Test
    void theHomeFolderIsStoredAsATildeAndReadBack() {
        String stored = UserPaths.withoutHome(MODEL.toString());
        assertThat(stored).isEqualTo(Path.of("~", "models", "a.onnx").toString());
        assertThat(UserPaths.parse(stored)).isEqualTo(MODEL);
        assertThat(UserPaths.withoutHome("cannot open '" + MODEL + "'")).isEqualTo("cannot open '" + stored + "'");
    }

    @Test
    void aPathThatOnlyContainsTheHomeFolderIsLeftAlone() {
        assertThat(UserPaths.withoutHome("/backup" + MODEL)).isEqualTo("/backup" + MODEL);
    }
}
