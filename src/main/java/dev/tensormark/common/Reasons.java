package dev.tensormark.common;

import org.apache.commons.lang3.StringUtils;

/** Makes a native library's or a fork's message fit to store and to show in a table. */
public final class Reasons {
    public static final String HUNG = "The fork was still running after ";

    private static final int MAX_LENGTH = 600;

    private Reasons() {}

    /** Whether JMH's message is of a fork that a signal ended, as when a system runs short of memory. */
    public static boolean isAKill(String message) {
        return message.matches("(?s).*Forked VM failed with exit code (137|143)\\b.*");
    }

    /** Whether a stored reason is of a fork that was killed or given up, which says nothing of its benchmark. A run stores only the text. */
    public static boolean isCutOff(String reason) {
        return isAKill(reason) || reason.startsWith(HUNG);
    }

    public static String tidy(String message) {
        return StringUtils.abbreviate(
                UserPaths.withoutHome(Secrets.inText(StringUtils.normalizeSpace(message))), MAX_LENGTH);
    }
}
