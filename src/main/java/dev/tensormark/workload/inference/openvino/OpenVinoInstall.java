package dev.tensormark.workload.inference.openvino;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An OpenVINO runtime on disk.
 *
 * @param library its C library
 * @param libraryFolders what the system's loader must search for it to work
 */
public record OpenVinoInstall(Path library, List<Path> libraryFolders) {
    static final String ADVICE = "Install it with: java -jar target/benchmarks.jar setup openvino";

    /** The install to use. If there is none, an {@link UnavailableException} gives the command that installs one. */
    public static OpenVinoInstall find() {
        return InstallSearch.ofThisProcess().find();
    }

    /**
     * The variables that a JVM must start with to load this install; empty if this process has them. They cannot be
     * set later: conda-forge's build needs its own C++ library, and a running JVM has already loaded the system's.
     */
    public Map<String, String> missingEnvironment() {
        String variable = InstallSearch.LOADER_PATH;
        List<String> current = InstallSearch.entries(System.getenv(variable));
        List<String> missing = libraryFolders.stream()
                .map(Path::toString)
                .filter(folder -> !current.contains(folder))
                .toList();
        return missing.isEmpty()
                ? Map.of()
                : Map.of(
                        variable,
                        Stream.concat(missing.stream(), current.stream()).collect(joining(File.pathSeparator)));
    }
}
