package dev.tensormark.project;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;

/** The files of a class path by name, each as a JVM would find it first. Owns the open jars. */
final class ClassIndex implements AutoCloseable {
    private final List<ZipFile> jars = new ArrayList<>();
    private final Map<String, List<IOSupplier<InputStream>>> files = new HashMap<>();

    ClassIndex(String classPath) throws IOException {
        for (Path entry : ClassPaths.entries(classPath)) {
            if (Files.isDirectory(entry)) {
                try (Stream<Path> tree = Files.walk(entry)) {
                    tree.filter(Files::isRegularFile)
                            .forEach(file -> add(
                                    FilenameUtils.separatorsToUnix(
                                            entry.relativize(file).toString()),
                                    () -> Files.newInputStream(file)));
                }
            } else if (!entry.toString().endsWith(".pom")) {
                ZipFile jar = new ZipFile(entry.toFile());
                jars.add(jar);
                jar.stream()
                        .filter(file -> !file.isDirectory())
                        .forEach(file -> add(file.getName(), () -> jar.getInputStream(file)));
            }
        }
    }

    Set<String> names() {
        return files.keySet();
    }

    /** Empty if there is no such file. */
    byte[] first(String name) throws IOException {
        List<IOSupplier<InputStream>> found = files.get(name);
        return found == null ? new byte[0] : read(found.get(0));
    }

    /** Every file of that name, one after the other, since a program can ask for them all. */
    byte[] all(String name) throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (IOSupplier<InputStream> file : files.getOrDefault(name, List.of())) {
            all.write(read(file));
            all.write('\n');
        }
        return all.toByteArray();
    }

    private void add(String name, IOSupplier<InputStream> content) {
        files.computeIfAbsent(name, key -> new ArrayList<>()).add(content);
    }

    private static byte[] read(IOSupplier<InputStream> file) throws IOException {
        try (InputStream in = file.get()) {
            return in.readAllBytes();
        }
    }

    @Override
    public void close() {
        jars.forEach(IOUtils::closeQuietly);
    }
}
