package dev.tensormark.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tensormark.common.AtomicFiles;
import dev.tensormark.common.JsonFiles;
import dev.tensormark.common.Secrets;
import dev.tensormark.common.StoredJson;
import dev.tensormark.common.UserPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** What the latest builds of commits made, in the user's cache folder. It is put back into a fresh checkout. */
record KeptBuilds(Path root) {
    private static final int MOST = 12;
    private static final Duration MAY_BE_IN_USE = Duration.ofHours(6);
    private static final int LARGEST_SEARCHED = 1 << 20;
    private static final int FORMAT_VERSION = 2;
    /** Written last, so that a build that was cut short is never used. */
    private static final String INDEX = "build.json";

    private static final String FILES = "files";

    /**
     * Paths are relative to the checkout if they lie in it.
     *
     * @param made the checksum of each file that the build wrote
     * @param inputs that of each file outside the checkout that it rests on
     * @param checksum of all else here
     */
    private record Index(
            int formatVersion,
            Map<String, KeptModule> modules,
            Map<String, Long> made,
            Map<String, Long> inputs,
            int checksum) {
        int expected() {
            return List.of(new TreeMap<>(modules).toString(), made, inputs).hashCode();
        }
    }

    private record KeptModule(
            List<String> classPath, @Nullable String java, Settings settings) {
        static KeptModule of(Built.Benchmarks built, Path checkout) {
            return new KeptModule(
                    built.classPath().stream()
                            .map(path ->
                                    path.startsWith(checkout) ? FileTrees.relative(checkout, path) : path.toString())
                            .toList(),
                    built.java() == null ? null : built.java().toString(),
                    built.settings());
        }

        Built.Benchmarks in(Path checkout) {
            return new Built.Benchmarks(
                    classPath.stream().map(checkout::resolve).toList(), java == null ? null : Path.of(java), settings);
        }
    }

    static KeptBuilds ofThisUser() {
        return new KeptBuilds(UserPaths.cacheFolder().resolve("builds"));
    }

    /** Nothing unless an entry with this key is whole, and all that it rests on is as it was. */
    Optional<Built> restore(String key, Path checkout) throws IOException {
        for (Path entry : newestFirst()) {
            Optional<Index> found =
                    String.valueOf(entry.getFileName()).startsWith(key) ? readIfWhole(entry) : Optional.empty();
            if (found.isPresent()) {
                Index index = found.get();
                for (String file : index.made.keySet()) {
                    FileTrees.copy(entry.resolve(FILES).resolve(file), checkout.resolve(file));
                }
                entry.toFile().setLastModified(System.currentTimeMillis());
                Map<String, Built.Benchmarks> modules = new TreeMap<>();
                index.modules.forEach((folder, module) -> modules.put(folder, module.in(checkout)));
                return Optional.of(new Built(modules, null));
            }
        }
        return Optional.empty();
    }

    /** Unless it could go stale unseen, or its settings hold a secret. Each build has a folder of its own, so two at once do not meet. */
    void keep(String key, Built built, Path checkout, List<Path> made) throws IOException {
        String settings = built.modules().values().stream()
                .map(Built.Benchmarks::settings)
                .toList()
                .toString();
        if (built.inputs() == null || !Secrets.inText(settings).equals(settings) || namesItsCheckout(built, checkout)) {
            return;
        }
        Map<String, Long> inputs = new TreeMap<>();
        for (Path input : Stream.of(
                        built.inputs().stream(),
                        built.classPath().stream(),
                        built.modules().values().stream().flatMap(module -> Stream.ofNullable(module.java())))
                .flatMap(paths -> paths)
                .distinct()
                .toList()) {
            if (!input.startsWith(checkout)) {
                if (Files.isDirectory(input)) {
                    return;
                }
                inputs.put(input.toString(), checksum(input.toRealPath()));
            }
        }
        Path entry = Files.createTempDirectory(Files.createDirectories(root), key + "-");
        try {
            Map<String, Long> files = new TreeMap<>();
            for (Path file : made) {
                FileTrees.copy(file, entry.resolve(FILES).resolve(checkout.relativize(file)));
                files.put(FileTrees.relative(checkout, file), checksum(file));
            }
            Map<String, KeptModule> modules = new TreeMap<>();
            built.modules().forEach((folder, module) -> modules.put(folder, KeptModule.of(module, checkout)));
            int checksum = new Index(FORMAT_VERSION, modules, files, inputs, 0).expected();
            AtomicFiles.write(
                    entry.resolve(INDEX),
                    JsonFiles.mapper()
                            .build()
                            .writeValueAsBytes(new Index(FORMAT_VERSION, modules, files, inputs, checksum)));
        } catch (IOException e) {
            FileUtils.deleteQuietly(entry.toFile());
            throw e;
        }
        newestFirst().stream()
                .skip(MOST)
                .map(Path::toFile)
                .filter(old ->
                        old.lastModified() < Instant.now().minus(MAY_BE_IN_USE).toEpochMilli())
                .forEach(FileUtils::deleteQuietly);
    }

    private static Optional<Index> readIfWhole(Path entry) {
        try {
            Index index = StoredJson.readVersioned(entry.resolve(INDEX), Index.class, FORMAT_VERSION, "");
            boolean whole = index.checksum == index.expected();
            for (Map.Entry<String, Long> file : index.made.entrySet()) {
                whole = whole
                        && file.getValue() == checksum(entry.resolve(FILES).resolve(file.getKey()));
            }
            for (Map.Entry<String, Long> input : index.inputs.entrySet()) {
                whole = whole
                        && input.getValue() == checksum(Path.of(input.getKey()).toRealPath());
            }
            return whole ? Optional.of(index) : Optional.empty();
        } catch (IOException | RuntimeException damaged) {
            return Optional.empty();
        }
    }

    /** As a filtered resource can. That folder will be gone. */
    private static boolean namesItsCheckout(Built built, Path checkout) throws IOException {
        String name = String.valueOf(checkout.getFileName());
        try (ClassIndex own = new ClassIndex(ClassPaths.join(built.classPath().stream()
                .filter(entry -> entry.startsWith(checkout))
                .toList()))) {
            for (String file : own.names()) {
                if (new String(own.start(file, LARGEST_SEARCHED), ISO_8859_1).contains(name)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static long checksum(Path file) throws IOException {
        return Files.isSymbolicLink(file)
                ? Files.readSymbolicLink(file).toString().hashCode()
                : FileUtils.checksumCRC32(file.toFile());
    }

    private List<Path> newestFirst() {
        Map<Path, Long> times = FileTrees.children(root).stream()
                .collect(
                        Collectors.toMap(entry -> entry, entry -> entry.toFile().lastModified()));
        return times.entrySet().stream()
                .sorted(Map.Entry.<Path, Long>comparingByValue().reversed())
                .map(Map.Entry::getKey)
                .toList();
    }
}
