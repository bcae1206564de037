package dev.tensormark.cli;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Shows the steps of long work as one bar on a terminal, and as a line now and then in a log. Other lines are printed as they come. */
final class Progress {
    /** As in {@code [3/40, 2 min left] what}. Quick steps have a word before the number, and a log never lists them all. */
    private static final Pattern STEP = Pattern.compile("\\[[a-z ]*(\\d+)/(\\d+), ([^]]+)] (.*)");

    private static final int MOST_STEPS_LISTED = 20;
    private static final Duration BETWEEN_LINES = Duration.ofSeconds(20);
    private static final int BAR = 20;

    private final PrintWriter err;
    private final OptionalInt width;
    private final LongSupplier clock;
    private long nextLine;
    private @Nullable String unsaid;
    private boolean barIsShown;

    Progress(PrintWriter err, OptionalInt width, LongSupplier clock) {
        this.err = err;
        this.width = width;
        this.clock = clock;
        nextLine = clock.getAsLong();
    }

    synchronized void say(String line) {
        clear();
        Matcher step = STEP.matcher(line);
        if (!step.matches()) {
            // An indented line speaks of the step before it.
            if (unsaid != null && line.startsWith(" ")) {
                err.println(unsaid);
            }
            unsaid = null;
            err.println(line);
            return;
        }
        int steps = Integer.parseInt(step.group(2));
        unsaid = line;
        if (width.isPresent()) {
            String bar =
                    StringUtils.rightPad("#".repeat(BAR * (Integer.parseInt(step.group(1)) - 1) / steps), BAR, '.');
            err.print(StringUtils.abbreviate(
                    "[" + bar + "] " + step.group(3) + ": " + step.group(4), width.getAsInt() - 1));
            err.flush();
            barIsShown = true;
        } else if ((steps <= MOST_STEPS_LISTED && Character.isDigit(line.charAt(1)))
                || clock.getAsLong() - nextLine >= 0) {
            err.println(line);
            unsaid = null;
            nextLine = clock.getAsLong() + BETWEEN_LINES.toNanos();
        }
    }

    synchronized void clear() {
        if (barIsShown) {
            err.print("\r\u001b[K");
            err.flush();
            barIsShown = false;
        }
    }
}
