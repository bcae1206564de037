package dev.tensormark.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.cli.InProcess;
import java.io.File;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.SystemUtils;

/**
 * Halves the start-up of the tests' many JVMs with a class data archive. Only classes in jars can be archived, so ours
 * are packed first. All of it is made once for each state of the classes.
 */
final class ClassArchive {
    private static final Path FOLDER = Path.of("target/class-archive").toAbsolutePath();
    private static final String QUIETLY = "-Xlog:cds*=off";

    /** The class path, and the options that go with it. */
    static final List<String> OPTIONS = prepare();

    private ClassArchive() {}

    private static List<String> prepare() {
        try (FileChannel lock = FileChannel.open(
                Files.createDirectories(FOLDER).resolveSibling("class-archive.lock"),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE)) {
            lock.lock();
            List<Path> entries = Stream.of(SystemUtils.JAVA_CLASS_PATH.split(File.pathSeparator))
                    .map(Path::of)
                    .toList();
            Path archive = FOLDER.resolve(stateOf(entries) + ".jsa");
            String classPath =
                    entries.stream().map(entry -> packed(entry).toString()).collect(joining(File.pathSeparator));
            if (!Files.exists(archive)) {
                FileUtils.cleanDirectory(FOLDER.toFile());
                entries.stream().filter(Files::isDirectory).forEach(ClassArchive::pack);
                record(archive, classPath);
            }
            return List.of("-XX:SharedArchiveFile=" + archive, QUIETLY, "-cp", classPath);
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    private static String stateOf(List<Path> entries) {
        Stream<File> files = entries.stream()
                .map(Path::toFile)
                .flatMap(entry ->
                        entry.isDirectory() ? FileUtils.listFiles(entry, null, true).stream() : Stream.of(entry));
        return DigestUtils.sha256Hex(Runtime.version()
                + files.map(file -> file + " " + file.lastModified()).collect(joining()));
    }

    private static Path packed(Path entry) {
        return Files.isDirectory(entry) ? FOLDER.resolve(entry.getFileName() + ".jar") : entry;
    }

    private static void pack(Path classes) {
        ToolProvider jar = ToolProvider.findFirst("jar").orElseThrow();
        assertThat(jar.run(System.out, System.err, "cf0", packed(classes).toString(), "-C", classes.toString(), "."))
                .isZero();
    }

    private static void record(Path archive, String classPath) throws Exception {
        ChildJvm jvm = new ChildJvm(FOLDER);
        ChildJvm.Exit exit = jvm.finish(
                jvm.start(List.of("-XX:ArchiveClassesAtExit=" + archive, QUIETLY, "-cp", classPath), Rehearsal.class));
        assertThat(exit.status()).as(exit.err()).isZero();
    }

    /** Loads what most runs and forks do. It starts no fork, which would inherit the option to write the archive. */
    static final class Rehearsal {
        private Rehearsal() {}

        public static void main(String[] args) {
            InProcess.tensormark("run", "--profile", "smoke", "--dry-run");
            InProcess.tensormark("infer$ -p batch=1 -p shape=1x257 -f 0 -wi 0 -i 1 -r 1ms -rf json".split(" "));
            InProcess.tensormark("report", "../../src/test/resources/released/run-inference", "--format", "html");
        }
    }
}
