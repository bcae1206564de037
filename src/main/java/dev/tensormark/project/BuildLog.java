package dev.tensormark.project;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/** What a failed build printed. */
record BuildLog(String text) {
    private static final int MOST_LINES = 20;
    private static final int LONGEST_LINE = 500;
    private static final int FIRST_CLASS_VERSION = 44;

    /** How Maven, Gradle, sbt, javac and kotlinc begin to say what went wrong. */
    private static final Pattern ERROR =
            Pattern.compile("^\\[(ERROR|FATAL|error)]|^(e|error): |: error: |^\\* (Where|What went wrong):");

    /** Empty lines, stack frames, and the tools' advice, which is the same for every failure. */
    private static final Pattern NOISE = Pattern.compile(
            "(\\[\\w+])?\\s*(|@|at \\S+\\(.*|\\.\\.\\. \\d+ more|-{10,}|(-> )?\\[Help \\d].*"
                    + "|(To see the full stack|Re-run Maven|For more information about the errors|After correcting the problems|mvn <args>).*"
                    + "|\\* Try:|[>*] (Run with|Get more help|Learn more).*|(FAILURE: Build|BUILD FAILED).*)|\\[(INFO|WARNING|info|warn)].*");

    private static final Pattern LEAST_RELEASE = Pattern.compile(
            "(?:release version |invalid (?:target|source) release: (?:1\\.)?"
                    + "|JVM runtime version |requires JVM |requires Java |a component[^\\n]*? compatible with Java "
                    + "|(?i:JDK)[^\\n]*allowed range \\[?(?:1\\.)?|No toolchain found[^\\n]*version='\\[?(?:1\\.)?)(\\d+)");
    private static final Pattern LEAST_CLASS_VERSION =
            Pattern.compile("class file (?:has wrong )?version (\\d+)\\.\\d");
    private static final Pattern TOOLCHAIN = Pattern.compile("languageVersion=(\\d+)");
    private static final Pattern JDK_TOO_NEW = Pattern.compile(
            "Unsupported class file major version|(Source|Target) option \\S+ is no longer supported|release version \\d+ not supported");

    BuildLog {
        text = text.replaceAll("\\e\\[[0-9;]*m", "");
    }

    /** From the first error on, or else the last lines. */
    List<String> linesThatMatter() {
        List<String> lines = text.lines()
                .filter(NOISE.asMatchPredicate().negate())
                .distinct()
                .toList();
        return lines.stream()
                .skip(IntStream.range(0, lines.size())
                        .filter(i -> ERROR.matcher(lines.get(i)).find())
                        .findFirst()
                        .orElse(Math.max(0, lines.size() - MOST_LINES)))
                .limit(MOST_LINES)
                .map(line -> StringUtils.abbreviate(line, LONGEST_LINE))
                .toList();
    }

    /** Which JDK the build needs and where one is, if the JDK that it had is why it failed. */
    Optional<String> jdkAdvice(Path home) {
        return Jdk.at(home).flatMap(used -> jdkAdvice(used.release(), () -> Jdk.installedBeside(home)));
    }

    /** The installed ones come with the oldest first. */
    Optional<String> jdkAdvice(int used, Supplier<List<Jdk>> installed) {
        OptionalInt toolchain = numbers(TOOLCHAIN).findFirst();
        if (toolchain.isPresent()) {
            return Optional.of("It needs JDK " + toolchain.getAsInt() + " as a toolchain. "
                    + installed.get().stream()
                            .filter(jdk -> jdk.release() == toolchain.getAsInt())
                            .findFirst()
                            .map(jdk -> "Add --build-args=-Porg.gradle.java.installations.paths=" + jdk.home() + ".")
                            .orElse("None was found: install one."));
        }
        int least = IntStream.concat(
                        numbers(LEAST_RELEASE),
                        numbers(LEAST_CLASS_VERSION).map(version -> version - FIRST_CLASS_VERSION))
                .max()
                .orElse(0);
        if (least > used) {
            return Optional.of("It needs JDK " + least + " or later, and this is " + used + ". "
                    + use(installed.get().stream()
                            .filter(jdk -> jdk.release() >= least)
                            .findFirst()));
        }
        return JDK_TOO_NEW.matcher(text).find()
                ? Optional.of("It needs an older JDK than " + used + ". "
                        + use(installed.get().stream()
                                .filter(jdk -> jdk.release() < used)
                                .reduce((older, newer) -> newer)))
                : Optional.empty();
    }

    private static String use(Optional<Jdk> fitting) {
        return fitting.map(jdk -> "JDK " + jdk.release() + " is installed: set JAVA_HOME=" + jdk.home() + ".")
                .orElse("None was found: install one, and set JAVA_HOME to it.");
    }

    private IntStream numbers(Pattern pattern) {
        return pattern.matcher(text).results().mapToInt(found -> NumberUtils.toInt(found.group(1)));
    }
}
