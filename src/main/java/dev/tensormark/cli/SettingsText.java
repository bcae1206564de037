package dev.tensormark.cli;

import dev.tensormark.common.TextFiles;
import dev.tensormark.common.UnreadableFileException;
import dev.tensormark.common.Values;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.BooleanUtils;
import org.apache.commons.lang3.StringUtils;

/** The keys and values of one version of {@code .tensormark.properties}. Messages call it by its name. */
record SettingsText(String name, Map<String, List<String>> values) {
    static final String INCLUDE = "include";
    static final List<String> LISTS = List.of(
            INCLUDE,
            "exclude",
            "p",
            "metric",
            "case-threshold",
            "module",
            "build-args",
            "jvm-args",
            "base-jvm-args",
            "new-jvm-args",
            "share");
    static final List<String> SWITCHES = List.of(
            "only-changed", "explain", "plain-forks", "no-budgets", "strict", "suspects-only", "allow-undecided");
    static final List<String> SINGLE =
            List.of("threshold", "profile", "max-time", "warmup", "total-time", "build", "jar", "cp");
    static final List<String> KEYS =
            Stream.of(SINGLE, LISTS, SWITCHES).flatMap(List::stream).toList();

    /** With no file, it has no values. */
    static SettingsText read(Optional<Path> file, String name) throws IOException {
        SettingsText settings = new SettingsText(name, new LinkedHashMap<>());
        if (file.isPresent()) {
            String text;
            try (BufferedReader in = TextFiles.open(file.get(), 1)) {
                // People write a pattern as they would in a shell, and Properties would drop its backslashes.
                text = IOUtils.toString(in).replaceAll("\\\\\\\\|\\\\(?![\\r\\n])", "\\\\\\\\");
            }
            new Properties() {
                private static final long serialVersionUID = 1;

                @Override
                public synchronized Object put(Object key, Object value) {
                    settings.add(key.toString(), value.toString().strip());
                    return value;
                }
            }.load(new StringReader(text));
        }
        return settings;
    }

    List<String> get(String key) {
        return values.getOrDefault(key, List.of());
    }

    boolean isOn(String key) {
        return get(key).contains("true");
    }

    UnreadableFileException refusal(String problem) {
        return new UnreadableFileException(name, problem);
    }

    private void add(String typed, String written) {
        String key = Values.fold(StringUtils.stripStart(typed, "-"));
        if (!KEYS.contains(key)) {
            throw refusal(Values.unknown("key", typed, KEYS));
        }
        String value = written.replaceFirst("^([\"'])([^\"']*)\\1$", "$2");
        if (SWITCHES.contains(key)) {
            value = Objects.toString(BooleanUtils.toBooleanObject(value.isEmpty() ? "true" : value), value);
        }
        if (value.isEmpty() || written.matches("(?s).*\\s#.*")) {
            throw refusal(key + " needs a value, and a comment needs a line of its own.");
        }
        List<String> earlier = values.computeIfAbsent(key, first -> new ArrayList<>());
        if (!earlier.contains(value)) {
            if (!earlier.isEmpty() && !LISTS.contains(key)) {
                throw refusal(key + " is set twice. Keep one.");
            }
            earlier.add(value);
        }
    }
}
