package dev.tensormark.project;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;

/** The files of a class path by name, each as a JVM would find it first. Owns the open jars. */
public final class ClassIndex implements AutoCloseable {
    private final List<Path> entries;
    private final List<ZipFile> jars = new ArrayList<>();
    private final NavigableMap<String, List<Copy>> files = new TreeMap<>();

    private record Copy(IOSupplier<InputStream> content, IOSupplier<Long> checksum) {}

    public ClassIndex(String classPath) throws IOException {
        entries = ClassPaths.entries(classPath);
        for (Path entry : entries) {
            if (Files.isDirectory(entry)) {
                try (Stream<Path> tree = Files.walk(entry)) {
                    tree.filter(Files::isRegularFile)
                            .forEach(file -> add(
                                    FilenameUtils.separatorsToUnix(
                                            entry.relativize(file).toString()),
                                    new Copy(
                                            () -> Files.newInputStream(file),
                                            () -> FileUtils.checksumCRC32(file.toFile()))));
                }
            } else {
                addJar(entry);
            }
        }
    }

    public Set<String> names() {
        return files.keySet();
    }

    /** Whether the absolute path is one of its jars, or lies in one of its folders. */
    public boolean isOnTheClassPath(String path) {
        return entries.stream().anyMatch(entry -> (path + File.separator).startsWith(entry + File.separator));
    }

    /** The name of a file in one of its folders, by its absolute path. */
    public Optional<String> nameOf(String path) {
        return entries.stream()
                .map(entry -> entry + File.separator)
                .filter(path::startsWith)
                .map(folder -> FilenameUtils.normalize(path.substring(folder.length()), true))
                .filter(Objects::nonNull)
                .filter(files::containsKey)
                .findFirst();
    }

    /** In order. */
    public Set<String> namesStartingWith(String prefix) {
        return files.subMap(prefix, prefix + Character.MAX_VALUE).keySet();
    }

    /** Empty if there is no such file. */
    public byte[] first(String name) throws IOException {
        List<Copy> found = files.get(name);
        return found == null ? new byte[0] : read(found.get(0));
    }

    /** At most so many of its bytes. */
    byte[] start(String name, int length) throws IOException {
        try (InputStream in = requireNonNull(files.get(name)).get(0).content.get()) {
            return in.readNBytes(length);
        }
    }

    /** Every file of that name, one after the other, since a program can ask for them all. */
    public byte[] all(String name) throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (Copy file : files.getOrDefault(name, List.of())) {
            all.write(read(file));
            all.write('\n');
        }
        return all.toByteArray();
    }

    /** Of each file of that name. A jar has them ready, so its content is not read. */
    public List<Long> checksums(String name) throws IOException {
        List<Long> checksums = new ArrayList<>();
        for (Copy file : files.getOrDefault(name, List.of())) {
            checksums.add(file.checksum.get());
        }
        return checksums;
    }

    private void addJar(Path entry) throws IOException {
        try {
            ZipFile jar = new ZipFile(entry.toFile());
            jars.add(jar);
            jar.stream()
                    .filter(file -> !file.isDirectory())
                    .forEach(file -> add(file.getName(), new Copy(() -> jar.getInputStream(file), file::getCrc)));
        } catch (ZipException ignoredByAJvmToo) {
            // A class path from Maven can list a pom or a native library.
        }
    }

    private void add(String name, Copy content) {
        files.computeIfAbsent(name, key -> new ArrayList<>()).add(content);
    }

    private static byte[] read(Copy file) throws IOException {
        try (InputStream in = file.content.get()) {
            return in.readAllBytes();
        }
    }

    @Override
    public void close() {
        jars.forEach(IOUtils::closeQuietly);
    }
}
