package dev.tensormark.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tensormark.common.UserPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;

/** An installed JDK. Its release is 8 for 1.8. */
record Jdk(Path home, int release) {
    private static final Pattern VERSION = Pattern.compile("JAVA_VERSION=\"(?:1\\.)?(\\d+)");

    /** Where packages, installers and version managers put them. */
    private static final List<String> FOLDERS = List.of(
            "/usr/lib/jvm",
            "/Library/Java/JavaVirtualMachines",
            "~/.sdkman/candidates/java",
            "~/.jdks",
            "~/.gradle/jdks");

    /** Nothing for a folder that does not say its version, or has no compiler. */
    static Optional<Jdk> at(Path home) {
        if (Stream.of("bin/javac", "bin/javac.exe").map(home::resolve).noneMatch(Files::exists)) {
            return Optional.empty();
        }
        try {
            return VERSION.matcher(Files.readString(home.resolve("release"), ISO_8859_1))
                    .results()
                    .findFirst()
                    .map(version -> new Jdk(home, NumberUtils.toInt(version.group(1))));
        } catch (IOException unknown) {
            return Optional.empty();
        }
    }

    /** Those beside this one, in the usual folders, and in variables such as a CI runner's {@code JAVA_HOME_21_X64}. The oldest come first. */
    static List<Jdk> installedBeside(Path home) {
        return Stream.concat(
                        System.getenv().entrySet().stream()
                                .filter(variable -> variable.getKey().startsWith("JAVA_HOME_"))
                                .map(variable -> Path.of(variable.getValue())),
                        Stream.concat(
                                        Stream.ofNullable(home.getParent()),
                                        FOLDERS.stream().map(UserPaths::parse))
                                .flatMap(folder -> FileTrees.children(folder).stream()))
                .flatMap(folder -> at(folder).or(() -> at(folder.resolve("Contents/Home"))).stream())
                .sorted(Comparator.comparingInt(Jdk::release))
                .toList();
    }
}
