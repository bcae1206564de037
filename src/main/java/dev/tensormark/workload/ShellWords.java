package dev.tensormark.workload;

import static java.util.stream.Collectors.joining;
import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Map;
import org.apiguardian.api.API;

/** Parameters as a user would type them into a POSIX shell. */
@API(status = INTERNAL)
public final class ShellWords {
    private ShellWords() {}

    public static String options(Map<String, String> params) {
        return params.entrySet().stream()
                .map(param -> "-p " + quote(param.getKey() + "=" + param.getValue()))
                .collect(joining(" "));
    }

    public static String quote(String word) {
        return word.matches("[\\w=./:+@%-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
