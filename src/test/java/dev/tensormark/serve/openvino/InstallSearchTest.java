package dev.tensormark.serve.openvino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensormark.common.UnavailableException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstallSearchTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource({
        "TENSORMARK_OPENVINO_DIR, ov, ov/libopenvino_c.so.2640",
        "INTEL_OPENVINO_DIR, ov, ov/runtime/lib/intel64/libopenvino_c.so",
        "INTEL_OPENVINO_DIR, ov, ov/runtime/lib/arm64/Release/libopenvino_c.2640.dylib",
        "INTEL_OPENVINO_DIR, ov, ov/runtime/bin/intel64/Release/openvino_c.dll",
        "CONDA_PREFIX, env, env/lib/libopenvino_c.so.2640",
        "CONDA_PREFIX, env, env/Library/bin/openvino_c.dll",
        "VIRTUAL_ENV, my [env], my [env]/lib/python3.12/site-packages/openvino/libs/libopenvino_c.so.2640",
        "PYTHONPATH, packages, packages/openvino/libs/libopenvino_c.so.2640",
        "PATH, python/bin, python/lib/python3.11/dist-packages/openvino/libs/libopenvino_c.so.2640",
        "UNRELATED, x, .local/lib/python3.12/site-packages/openvino/libs/libopenvino_c.so.2640",
        "UNRELATED, x, system/libopenvino_c.so.2640"
    })
    void findsEachKindOfInstall(String variable, String root, String library) throws IOException {
        Path file = touch(library);
        Files.createDirectories(home.resolve(root));
        assertThat(search(variable, root).find().library()).isEqualTo(file);
    }

    @Test
    void anArchiveBringsItsThreadingLibraryOntoThePath() throws IOException {
        Path library = touch("ov/runtime/lib/intel64/libopenvino_c.so");
        Path tbb = touch("ov/runtime/3rdparty/tbb/lib/libtbb.so.12");
        assertThat(search("INTEL_OPENVINO_DIR", "ov")
                        .find()
                        .missingEnvironment()
                        .get(InstallSearch.LOADER_PATH))
                .startsWith(library.getParent() + File.pathSeparator + tbb.getParent());
    }

    @Test
    void noOtherInstallStandsInForTheOneNamed() throws IOException {
        touch("system/libopenvino_c.so");
        assertThatThrownBy(() -> search(InstallSearch.SETTING, "empty").find())
                .hasMessageContaining("holds no OpenVINO");
    }

    @Test
    void anUnfinishedSetupIsNotUsed() throws IOException {
        touch("cache/openvino-" + InstallSearch.OWN_VERSION + "/lib/libopenvino_c.so");
        assertThatThrownBy(() -> search("TENSORMARK_CACHE_DIR", "cache").find())
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("setup openvino");
    }

    @Test
    void refusesVersionsThatNumberTypesDifferently() {
        assertThat(NativeApi.supportedVersion("2025.1.0-18503-6fec06580ab")).isEqualTo("2025.1.0");
        assertThatThrownBy(() -> NativeApi.supportedVersion("2025.0.0-17942")).hasMessageContaining("too old");
    }

    private InstallSearch search(String variable, String folder) {
        return new InstallSearch(
                Map.of(variable, home.resolve(folder).toString()), home, List.of(home.resolve("system")));
    }

    private Path touch(String file) throws IOException {
        Files.createDirectories(home.resolve(file).getParent());
        return Files.createFile(home.resolve(file));
    }
}
