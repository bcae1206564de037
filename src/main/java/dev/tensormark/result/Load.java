package dev.tensormark.result;

import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What went to others while something was measured, in shares of all the machine's processor time.
 *
 * @param seconds how long the machine was watched
 * @param throttled the share of our own processors' time in which a container's quota held the work back
 */
public record Load(double otherProcesses, double hypervisor, double seconds, double throttled) implements Serializable {
    private static final double HIGH = 0.1;

    /** Processor time is counted in ticks, so a short look shows little. */
    private static final double SHORTEST_LOOK = 0.5;

    /** Both together; null stands for no look at all. */
    public static @Nullable Load sum(@Nullable Load a, @Nullable Load b) {
        if (a == null || b == null) {
            return a == null ? b : a;
        }
        double both = a.seconds + b.seconds;
        return new Load(
                brief((a.otherProcesses * a.seconds + b.otherProcesses * b.seconds) / both),
                brief((a.hypervisor * a.seconds + b.hypervisor * b.seconds) / both),
                brief(both),
                brief((a.throttled * a.seconds + b.throttled * b.seconds) / both));
    }

    /** One sentence if the machine was busy during any of the cases, which may have no known load. */
    public static Optional<String> warning(List<@Nullable Load> cases) {
        List<Load> high =
                cases.stream().filter(Objects::nonNull).filter(Load::wasHigh).toList();
        return high.stream()
                .max(Comparator.comparing(Load::taken))
                .map(worst -> String.format(
                        Locale.ROOT,
                        "The machine was busy%s: other processes took %.0f%% of its processor time%s. Times may be too long; measure again when it is quiet.",
                        cases.size() == 1
                                ? ""
                                : " during " + high.size() + " of " + cases.size() + " cases, and at worst",
                        100 * worst.otherProcesses,
                        (worst.hypervisor < 0.005
                                        ? ""
                                        : ", and the hypervisor " + Math.round(100 * worst.hypervisor) + "%")
                                + (worst.throttled < 0.005
                                        ? ""
                                        : ", and the container's quota held the work back for "
                                                + Math.round(100 * worst.throttled) + "% of the time")));
    }

    public double taken() {
        return otherProcesses + hypervisor + throttled;
    }

    public boolean wasHigh() {
        return seconds >= SHORTEST_LOOK && taken() >= HIGH;
    }

    private static double brief(double value) {
        return Math.rint(1e3 * value) / 1e3;
    }
}
