package dev.tensormark.select;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tensormark.common.JsonFiles;
import dev.tensormark.project.Side;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;

/** The latest traces of each case, in the user's cache folder. One that is damaged or cannot be written is only made again. */
record KeptTraces(Path root) {
    /** To be raised whenever a trace would come out otherwise. */
    private static final int VERSION = 2;

    /** For the base, and for a few branches beside it. */
    private static final int MOST_OF_A_CASE = 4;

    private static final Duration KEPT_FOR = Duration.ofDays(30);

    /** A case may have failed by chance, so it is tried again after this long. */
    private static final Duration FAILURE_KEPT_FOR = Duration.ofDays(7);

    private static final ObjectMapper JSON = JsonFiles.mapper().build();

    /** Of all that a trace depends on besides its footprint. It is a digest, since an option may hold a secret. */
    static String key(TracedCase traced, Side side) throws IOException {
        Path java = side.java().toRealPath();
        Path release = java.resolveSibling("../release");
        return DigestUtils.sha256Hex(List.of(
                                VERSION,
                                traced,
                                side.jvmArgs(),
                                side.settings(),
                                side.files() == null ? "" : side.files().folder(),
                                Files.exists(release) ? Files.readString(release, ISO_8859_1) : java)
                        .toString())
                .substring(0, 32);
    }

    /** The latest first, each read when it is asked for. */
    Stream<Trace> of(String key) {
        return latestFirst(root.resolve(key).toFile()).stream()
                .flatMap(file -> read(file)
                        .filter(trace -> trace.failure().isEmpty() || file.lastModified() > ago(FAILURE_KEPT_FOR))
                        .stream());
    }

    void keep(String key, Trace trace) {
        File file = fileOf(key, trace);
        try (OutputStream out = new GZIPOutputStream(FileUtils.openOutputStream(file))) {
            JSON.writeValue(out, trace.withoutItsMessage());
        } catch (IOException notKept) {
            FileUtils.deleteQuietly(file);
        }
        latestFirst(root.resolve(key).toFile()).stream().skip(MOST_OF_A_CASE).forEach(FileUtils::deleteQuietly);
    }

    /** Makes a trace that is used again count as the latest. */
    void touch(String key, Trace trace) {
        if (trace.failure().isEmpty()) {
            fileOf(key, trace).setLastModified(System.currentTimeMillis());
        }
    }

    private File fileOf(String key, Trace trace) {
        return root.resolve(key)
                .resolve(Long.toHexString(trace.fingerprint()) + ".json.gz")
                .toFile();
    }

    /** Forgets the cases of which no trace has been used for a long time. */
    void prune() {
        long since = ago(KEPT_FOR);
        latestFirst(root.toFile()).stream()
                .filter(folder -> folder.lastModified() < since
                        && latestFirst(folder).stream().allMatch(file -> file.lastModified() < since))
                .forEach(FileUtils::deleteQuietly);
    }

    /** Gzip's checksum shows a file that was cut short or is being written. */
    private static Optional<Trace> read(File file) {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file.toPath()))) {
            return Optional.of(JSON.readValue(in.readAllBytes(), Trace.class));
        } catch (IOException damaged) {
            return Optional.empty();
        }
    }

    private static List<File> latestFirst(File folder) {
        return Stream.of(ArrayUtils.nullToEmpty(folder.listFiles(), File[].class))
                .map(file -> Map.entry(file, file.lastModified()))
                .sorted(Map.Entry.<File, Long>comparingByValue().reversed())
                .map(Map.Entry::getKey)
                .toList();
    }

    private static long ago(Duration time) {
        return Instant.now().minus(time).toEpochMilli();
    }
}
