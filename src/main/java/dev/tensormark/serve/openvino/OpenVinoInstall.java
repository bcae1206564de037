package dev.tensormark.serve.openvino;

import static java.util.stream.Collectors.joining;

import dev.tensormark.common.ShellWords;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.SystemUtils;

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
     * Libraries that Intel's archives keep in a folder of their own. The system's loader finds one by its name once it is
     * loaded, so loading them first does what the library path would.
     */
    List<Path> helpers() {
        return libraryFolders.stream()
                .skip(1)
                .flatMap(folder -> InstallSearch.matches(folder, "{libtbb.so.12*,libtbb.12*.dylib,tbb12.dll*}").stream()
                        .limit(1))
                .toList();
    }

    /** What to do if it does not load. */
    String advice() {
        return missingEnvironment().entrySet().stream()
                .map(variable -> "This install needs a library path, which must be set before Java starts: "
                        + (SystemUtils.IS_OS_WINDOWS
                                ? "set \"" + variable.getKey() + "=" + variable.getValue() + "\""
                                : "export " + variable.getKey() + "=" + ShellWords.quote(variable.getValue())))
                .findFirst()
                .orElse(ADVICE);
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
