package dev.tensormark.common;

import static java.util.stream.Collectors.joining;

import java.util.Map;

/** Parameters as a user would type them into a POSIX shell. */
public final class ShellWords {
    private ShellWords() {}

    public static String options(Map<String, String> params) {
        return params.entrySet().stream()
                .map(param -> "-p " + quote(param.getKey() + "=" + param.getValue()))
                .collect(joining(" "));
    }

    /** A regular expression that matches the text as it is, and can still be read. */
    public static String pattern(String text) {
        return text.replaceAll("[\\\\^$.|?*+()\\[\\]{}]", "\\\\$0");
    }

    public static String quote(String word) {
        return word.matches("[\\w=./:+@%-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
