package dev.tensormark.select;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/**
 * What one case did in a few calls. It holds for every side on which its {@link Footprint} has this fingerprint.
 *
 * @param methods those that ran, by the name of their {@link Part}
 * @param seen the names of the other parts that it loaded, opened or looked for
 * @param spans the work of one call, in the spans of calls that end at 1, 2, 4, ...
 * @param millis how long the whole case took, for planning alone
 * @param failure what it threw; empty if it ran to its end
 * @param broken whether it throws the same in a plain fork, so that this is all that it ever runs
 */
record Trace(
        long fingerprint,
        Map<String, Run> methods,
        Map<Part.Kind, Set<String>> seen,
        List<Work> spans,
        long millis,
        String failure,
        boolean broken) {
    /**
     * How one method ran.
     *
     * @param timed its instructions in the timed calls; 0 if it ran in set-up alone
     * @param blocks a bit for each basic block that ran. Past 64, they share bits.
     */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    record Run(long timed, long blocks) {
        Run plus(Run other) {
            return new Run(timed + other.timed, blocks | other.blocks);
        }
    }

    /** The JDK's own instructions are not counted, but the bytes that it allocates are. */
    record Work(double instructions, double bytes) {
        /** A call is taken to allocate this much more, so that one small object is no growth without bound. */
        private static final double BYTES_ADDED = 64;

        /** By what share the later side does more in the last span that both reached; 0 if either has none. */
        static double growth(List<Work> base, List<Work> next) {
            int last = Math.min(base.size(), next.size()) - 1;
            if (last < 0) {
                return 0;
            }
            Work before = base.get(last);
            Work after = next.get(last);
            // The first call also allocates for the classes that it loads.
            double ofBytes = last == 0 ? 0 : (after.bytes + BYTES_ADDED) / (before.bytes + BYTES_ADDED);
            return Math.max(1, Math.max(after.instructions / Math.max(1, before.instructions), ofBytes)) - 1;
        }
    }

    Set<String> seen(Part.Kind kind) {
        return seen.getOrDefault(kind, Set.of());
    }

    Trace on(Contents side) {
        return new Trace(Footprint.of(this, side).fingerprint(), methods, seen, spans, millis, failure, broken);
    }

    /** For a cache that others can read: an exception's message may hold anything that the case knew. */
    Trace withoutItsMessage() {
        return new Trace(fingerprint, methods, seen, spans, millis, StringUtils.substringBefore(failure, ':'), broken);
    }

    Trace asBroken() {
        return new Trace(fingerprint, methods, seen, spans, millis, failure, true);
    }
}
