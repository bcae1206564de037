package dev.tensormark.measure.turns;

import dev.tensormark.agent.Message;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.FullDiskException;
import dev.tensormark.common.Reasons;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Works out why a side failed, from its last message and from what its JVMs printed. */
record Diagnosis(String role, Path hostLog) {
    private static final Pattern TOO_NEW =
            Pattern.compile("UnsupportedClassVersionError.*?class file version (\\d+)\\.\\d+.*?up to (\\d+)");
    private static final int FIRST_CLASS_VERSION = 44;

    private static final int LONGEST_PRINTED = 20_000;

    /** The failure that an unexpected message stands for. */
    SideFailure of(Message message) {
        String said = (message instanceof Message.ForkEnded end ? printedBy(end) + " " + end.failure : "")
                + SideLauncher.said(hostLog);
        FullDiskException.throwIfSaidIn(said);
        Matcher versions = TOO_NEW.matcher(said);
        if (versions.find()) {
            throw new BadInputException("The " + role + " side was built for Java "
                    + (Integer.parseInt(versions.group(1)) - FIRST_CLASS_VERSION) + " but runs on Java "
                    + (Integer.parseInt(versions.group(2)) - FIRST_CLASS_VERSION)
                    + ". Start this jar on a newer one, or give one with --base-jvm and --new-jvm.");
        }
        if (!(message instanceof Message.ForkEnded end)) {
            return new SideFailure(
                    role, "lost its JMH process. " + SideLauncher.said(hostLog), SideFailure.Kind.NOT_RUN);
        }
        String exception = end.failure.replaceFirst("^dev\\.tensormark\\.(common|workload)\\.\\w+: ", "");
        if (exception.isEmpty()) {
            return new SideFailure(role, "ended before it was timed to the end.");
        }
        // A JVM that cannot start, or crashes, says why only in what it prints.
        boolean died = exception.contains("Forked VM failed");
        return new SideFailure(
                role,
                "failed: " + exception + (died ? ". It printed: " + printedBy(end) : ""),
                Reasons.isAKill(exception)
                        ? SideFailure.Kind.KILLED
                        : end.ofTheAgent ? SideFailure.Kind.NOT_RUN : SideFailure.Kind.BROKE);
    }

    static String printedBy(Message.ForkEnded end) {
        return StringUtils.abbreviateMiddle(end.printed, "\n", LONGEST_PRINTED);
    }
}
