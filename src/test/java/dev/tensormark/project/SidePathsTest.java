package dev.tensormark.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledOnOs(OS.WINDOWS)
class SidePathsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        /u/repo/m.onnx                | /copy/m.onnx
        -Droot=/u/repo -Xmx2g         | -Droot=/copy -Xmx2g
        file:///u/repo/m.onnx         | file:///copy/m.onnx
        x=each:/tree/a.npy;y=/u/repo  | x=each:/copy/a.npy;y=/copy
        /u/repo copy/m.onnx           | /u/repo copy/m.onnx
        /v/u/repo/m.onnx              | /v/u/repo/m.onnx
        /u/repo2/m.onnx               | /u/repo2/m.onnx
        """)
    void onlyAPathIntoTheRepositoryLeadsToTheSidesCopy(String given, String moved) {
        assertThat(new SideFiles(Path.of("/u/repo"), "", Path.of("/tree"), Set.of(), List.of(), List.of(), Set.of())
                        .moved(given, Path.of("/copy")))
                .isEqualTo(moved);
    }
}
