package dev.tensormark.suite;

import dev.tensormark.common.BadInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * What {@code -Dtensormark.gate} stands for.
 *
 * @param against a jar, stored results or a git ref
 * @param runSkipped whether the build makes no run of its own
 * @param jar the one that the build makes
 */
record MavenGate(Path project, String against, boolean runSkipped, String include, String profile, Path jar) {
    private static final String LATEST = "results/latest";

    /** Refuses a gate that the rest of the build would spoil. */
    void check() {
        Path path = project.resolve(against).normalize();
        if (path.startsWith(project.resolve(LATEST))
                || path.equals(project.resolve(jar).normalize())) {
            throw new BadInputException(
                    "This build replaces " + against + ". Copy it elsewhere, and gate against the copy.");
        }
        if (runSkipped && isStored()) {
            throw new BadInputException(
                    "Stored results are compared with this build's run, so leave out -Dtensormark.skip.");
        }
    }

    List<String> command() {
        if (isStored()) {
            return List.of("compare", against, LATEST);
        }
        List<String> ab = List.of(
                "ab",
                isJar() ? "--base" : "--base-ref",
                against,
                include,
                "--profile",
                profile,
                "--new",
                jar.toString());
        // The build's own run has checked the budgets.
        return runSkipped
                ? ab
                : Stream.concat(ab.stream(), Stream.of("--no-budgets")).toList();
    }

    private boolean isJar() {
        return against.endsWith(".jar");
    }

    private boolean isStored() {
        return !isJar() && Files.exists(project.resolve(against));
    }
}
