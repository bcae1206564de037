package dev.tensormark.project;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the build of a checkout made.
 *
 * @param modules by their folders
 * @param inputs the libraries that went into it; null if it may rest on something that changes under the same name
 */
record Built(Map<String, Benchmarks> modules, @Nullable List<Path> inputs) {
    static final Built NOTHING = new Built(Map.of(), List.of());

    /**
     * How to run those of one module.
     *
     * @param java the JVM that the build names for them, if it names one
     */
    record Benchmarks(List<Path> classPath, @Nullable Path java, Settings settings) {
        static Benchmarks on(List<Path> classPath) {
            return new Benchmarks(classPath, null, Settings.NONE);
        }
    }

    /** With what another build tool made of the same checkout. */
    Built and(Built other) {
        Map<String, Benchmarks> both = new TreeMap<>(modules);
        both.putAll(other.modules);
        return new Built(
                both,
                inputs == null || other.inputs == null
                        ? null
                        : Stream.concat(inputs.stream(), other.inputs.stream()).toList());
    }

    Built withSettings(UnaryOperator<Settings> change) {
        Map<String, Benchmarks> changed = new TreeMap<>(modules);
        changed.replaceAll((folder, one) -> new Benchmarks(one.classPath, one.java, change.apply(one.settings)));
        return new Built(changed, inputs);
    }

    /** Of all modules. */
    List<Path> classPath() {
        return modules.values().stream()
                .flatMap(one -> one.classPath.stream())
                .distinct()
                .toList();
    }
}
