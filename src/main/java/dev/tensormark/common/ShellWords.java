package dev.tensormark.common;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Parameters as a user would type them into a POSIX shell. */
public final class ShellWords {
    private static final String QUOTED = "\"([^\"]*)\"|'([^']*)'";
    private static final Pattern WORD = Pattern.compile("(?:" + QUOTED + "|[^\\s\"']++|[\"'])++");

    private ShellWords() {}

    /** Splits at spaces outside quotes, and drops the quotes. A backslash stays, as a Windows path needs, and so does a lone quote. */
    public static List<String> split(String text) {
        return WORD.matcher(text)
                .results()
                .map(word -> word.group().replaceAll(QUOTED, "$1$2"))
                .toList();
    }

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
