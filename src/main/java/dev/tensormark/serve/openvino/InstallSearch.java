package dev.tensormark.serve.openvino;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.UserPaths;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.SystemUtils;
import org.jspecify.annotations.Nullable;

/** Looks for OpenVINO's C library in the places where its installers put it. Starts no process. */
public record InstallSearch(Map<String, String> environment, Path home, List<Path> systemFolders) {
    /** The version that {@code setup openvino} installs. */
    public static final String OWN_VERSION = "2026.4.0";

    /** The file that {@code setup openvino} writes last, so that an install that was cut short is never used. */
    public static final String MARKER = "tensormark-complete";

    public static final String SETTING = "TENSORMARK_OPENVINO_DIR";
    static final String LOADER_PATH =
            SystemUtils.IS_OS_WINDOWS ? "PATH" : SystemUtils.IS_OS_MAC ? "DYLD_LIBRARY_PATH" : "LD_LIBRARY_PATH";

    /** Most builds have no unversioned name. */
    private static final String LIBRARY = "{libopenvino_c.so*,libopenvino_c.*dylib,openvino_c.dll}";

    private static final List<String> LAYOUTS = List.of(
            ".",
            // Intel's archives
            "runtime/lib/*",
            "runtime/lib/*/Release",
            "runtime/bin/*/Release",
            // conda
            "lib",
            "Library/bin",
            // pip
            "libs",
            "openvino/libs",
            "lib/python3*/*-packages/openvino/libs",
            "Lib/site-packages/openvino/libs");
    private static final List<String> ARCHIVE_HELPERS = List.of("runtime/3rdparty/tbb/lib", "runtime/3rdparty/tbb/bin");

    public static InstallSearch ofThisProcess() {
        // Windows ignores case in variable names, and spells this one "Path".
        Map<String, String> environment = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        environment.putAll(System.getenv());
        List<Path> system = Stream.of("/usr/local/lib", "/opt/homebrew/lib", "/usr/lib64", "/usr/lib")
                .map(Path::of)
                .collect(Collectors.toCollection(ArrayList::new));
        system.addAll(matches(Path.of("/usr/lib"), "*-linux-gnu"));
        return new InstallSearch(environment, Path.of(System.getProperty("user.home")), system);
    }

    public OpenVinoInstall find() {
        Optional<Path> explicit = folder(SETTING);
        if (explicit.isPresent()) {
            // No other install may stand in for the one that the user named.
            return under(explicit.get())
                    .orElseThrow(() -> new UnavailableException(SETTING + " is " + explicit.get()
                            + ", which holds no OpenVINO C library. Correct it or unset it."));
        }
        return Stream.concat(roots().map(this::under), systemFolders.stream().map(InstallSearch::onSystemPath))
                .flatMap(Optional::stream)
                .findFirst()
                .orElseThrow(() -> new UnavailableException("OpenVINO is not installed. " + OpenVinoInstall.ADVICE));
    }

    private Stream<Path> roots() {
        Path own = ownFolder();
        return Stream.of(
                        // First, so that `setup openvino` cures an install elsewhere that is too old or broken.
                        Stream.of(own).filter(InstallSearch::isComplete),
                        folder("INTEL_OPENVINO_DIR").stream(),
                        folder("CONDA_PREFIX").stream(),
                        folder("VIRTUAL_ENV").stream(),
                        folders("PYTHONPATH"),
                        Stream.of(home.resolve(".local")),
                        // A Python on the PATH keeps its packages beside its own folder, or on Windows within it.
                        folders("PATH").flatMap(bin -> wheels(bin).stream()),
                        folders(LOADER_PATH))
                .flatMap(Function.identity());
    }

    private static List<Path> wheels(Path bin) {
        return Stream.of("../lib/python3*/*-packages/openvino", "Lib/site-packages/openvino")
                .flatMap(pattern -> matches(bin, pattern).stream())
                .toList();
    }

    public static boolean isComplete(Path folder) {
        return Files.exists(folder.resolve(MARKER));
    }

    /** Where {@code setup openvino} installs. */
    public Path ownFolder() {
        return UserPaths.cacheFolder(this::folder, home).resolve("openvino-" + OWN_VERSION);
    }

    public Optional<OpenVinoInstall> under(Path root) {
        return LAYOUTS.stream()
                .flatMap(layout -> matches(root, layout + "/" + LIBRARY).stream())
                .findFirst()
                .map(library -> {
                    List<Path> folders = new ArrayList<>(List.of(requireNonNull(library.getParent())));
                    ARCHIVE_HELPERS.forEach(helpers -> folders.addAll(matches(root, helpers)));
                    return new OpenVinoInstall(library, List.copyOf(folders));
                });
    }

    private static Optional<OpenVinoInstall> onSystemPath(Path folder) {
        return matches(folder, LIBRARY).stream().findFirst().map(library -> new OpenVinoInstall(library, List.of()));
    }

    public Optional<Path> folder(String variable) {
        return Optional.ofNullable(environment.get(variable))
                .filter(value -> !value.isBlank())
                .flatMap(InstallSearch::toPath);
    }

    public Stream<Path> folders(String variable) {
        return entries(environment.get(variable)).stream().flatMap(entry -> toPath(entry).stream());
    }

    static List<String> entries(@Nullable String pathList) {
        return List.of(StringUtils.split(requireNonNullElse(pathList, ""), File.pathSeparator));
    }

    private static Optional<Path> toPath(String text) {
        try {
            return Optional.of(UserPaths.parse(text).toAbsolutePath());
        } catch (BadInputException notAPath) {
            return Optional.empty();
        }
    }

    /** The existing paths under a root that match a pattern with a glob for each level, in name order. */
    static List<Path> matches(Path root, String pattern) {
        List<Path> found = List.of(root);
        for (String level : StringUtils.split(pattern, '/')) {
            found = found.stream().flatMap(folder -> children(folder, level)).toList();
        }
        return found.stream().map(Path::normalize).sorted().toList();
    }

    private static Stream<Path> children(Path folder, String glob) {
        if (!glob.contains("*")) {
            return Stream.of(folder.resolve(glob)).filter(Files::exists);
        }
        List<Path> children = new ArrayList<>();
        try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder, glob)) {
            listing.forEach(children::add);
        } catch (IOException notAReadableFolder) {
            return Stream.empty();
        }
        return children.stream();
    }
}
