package dev.tensormark.run;

import dev.tensormark.workload.UserPaths;
import org.apache.commons.lang3.StringUtils;

/** Makes a native library's or a fork's message fit to store and to show in a table. */
final class Reasons {
    private static final int MAX_LENGTH = 600;

    private Reasons() {}

    static String tidy(String message) {
        return StringUtils.abbreviate(UserPaths.withoutHome(StringUtils.normalizeSpace(message)), MAX_LENGTH);
    }
}
