package dev.tensormark.suite.run;

import dev.tensormark.common.facts.Dependencies;
import dev.tensormark.common.facts.Preflight;
import dev.tensormark.project.ThisBuild;
import dev.tensormark.result.Environment;
import dev.tensormark.serve.machine.Host;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.SystemUtils;
import org.openjdk.jmh.util.Version;

/** Which build measures, on what, and when. */
final class Provenance {
    private Provenance() {}

    static String now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    }

    static Environment environment(Collection<Preflight> workloads) {
        Map<String, String> libraries =
                new TreeMap<>(Map.of("tensormark", ThisBuild.version(), "jmh", Version.getPlainVersion()));
        Map<String, String> files = new TreeMap<>();
        for (Preflight workload : workloads) {
            if (workload instanceof Dependencies used) {
                libraries.putAll(used.libraryVersions());
                files.putAll(used.fileDigests());
            }
        }
        return new Environment(
                Host.cpuName(),
                Host.usableCores(),
                Runtime.getRuntime().availableProcessors(),
                Host.memoryBytes(),
                String.join(" ", SystemUtils.OS_NAME, SystemUtils.OS_VERSION, SystemUtils.OS_ARCH),
                SystemUtils.JAVA_VM_NAME + " " + SystemUtils.JAVA_RUNTIME_VERSION,
                libraries,
                files,
                fingerprint());
    }

    /** JVM options are digested and not stored, because they can name a host or hold a password. */
    private static String fingerprint() {
        MessageDigest digest = DigestUtils.getSha256Digest();
        DigestUtils.updateDigest(
                digest, String.join("\n", ManagementFactory.getRuntimeMXBean().getInputArguments()));
        URL location = Provenance.class.getProtectionDomain().getCodeSource().getLocation();
        try (Stream<Path> code = Files.walk(Path.of(URI.create(location.toString())))) {
            for (Path file : code.filter(Files::isRegularFile).sorted().toList()) {
                DigestUtils.updateDigest(digest, file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return HexFormat.of().formatHex(digest.digest());
    }
}
