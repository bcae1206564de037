package dev.tensormark.result;

import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What a run was measured on. It holds no host or user name.
 *
 * @param cores physical cores that the run could use
 * @param libraries versions by name
 * @param files SHA-256 digests by path of the user's files that the cases read
 * @param fingerprint a digest of the benchmarks' code and the JVM's options
 */
public record Environment(
        String cpu,
        int cores,
        int logicalCpus,
        long memoryBytes,
        String os,
        String jvm,
        Map<String, String> libraries,
        Map<String, String> files,
        String fingerprint) {

    public Environment {
        Stream.of(cpu, os, jvm, fingerprint).forEach(Objects::requireNonNull);
        libraries = Collections.unmodifiableMap(new TreeMap<>(libraries));
        files = Collections.unmodifiableMap(new TreeMap<>(files));
    }
}
