package dev.tensormark.measure;

import static java.util.stream.Collectors.joining;

import com.sun.management.OperatingSystemMXBean;
import dev.tensormark.agent.JvmFlags;
import dev.tensormark.result.CaseId;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * JVM options that make two forks of the same code run alike.
 *
 * <p>A heap that starts large and touched spares the collector new pages, which are dear and come at random. With {@code
 * -Xbatch} a method is compiled when its count is reached, and not when the compiler gets to it, so both forks of a pair get
 * the same code. No maximum is set for the heap, so it can still grow as it would have.
 *
 * @param flags the HotSpot flags that may be used
 * @param heap whether to size the heap
 * @param compiler whether to add {@code -Xbatch}
 */
public record Steadying(List<String> flags, boolean heap, boolean compiler) {
    public static final Steadying NONE = new Steadying(List.of(), false, false);

    public static final String BATCH = "-Xbatch";
    public static final String PRE_TOUCH = "-XX:+" + JvmFlags.PRE_TOUCH;

    private static final Pattern FROM_A_FILE = Pattern.compile("(^|\\s)@|-XX:(Flags|VMOptionsFile)=");
    private static final Pattern SIZES_THE_HEAP =
            Pattern.compile("-Xm[nsx]|HeapSize|NewSize|RAM|Epsilon|AggressiveHeap");
    private static final Pattern STEERS_THE_COMPILER =
            Pattern.compile("-X(int|comp|batch)|BackgroundCompilation|Threshold|Tiered|JVMCI");

    private static final long LEAST_HEAP = 256L << 20;
    private static final int HEAP_OVER_LIVE = 3;

    /** Other thresholds give the compiler other profiles to go by, so one lucky compilation cannot decide every pair. */
    private static final double LOWEST_SCALING = 0.5;

    private static final double HIGHEST_SCALING = 1.2;
    private static final double GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

    /** One side's JVM: the flags that it has of those above, and the options that the user gave it. */
    public record Jvm(List<String> flags, List<String> options) {}

    /** Pauses for compiling and collecting are part of a single shot, a percentile and a memory figure, so only means are steadied. */
    public static boolean suits(CaseId id) {
        return id.mode().equals("avgt") || id.mode().equals("thrpt");
    }

    /** For forks of this JVM whose times are reported as they are. They get the heap alone, since {@code -Xbatch} can move the level. */
    public static List<String> ofOwnHeap(List<String> given, long liveBytes) {
        Steadying all = of(
                List.of(new Jvm(
                        JvmFlags.present(), ManagementFactory.getRuntimeMXBean().getInputArguments())),
                given);
        return new Steadying(all.flags, all.heap, false).options(0, liveBytes);
    }

    /** Both sides get the same, so what either lacks or sets itself is left out for both. */
    public static Steadying of(List<Jvm> sides, List<String> moreOptions) {
        String given = Stream.concat(sides.stream().flatMap(side -> side.options.stream()), moreOptions.stream())
                .collect(joining(" "));
        if (FROM_A_FILE.matcher(given).find()) {
            return NONE;
        }
        // A heap of the user's can be of any size, and touching it can take minutes or more memory than there is.
        boolean heap = !SIZES_THE_HEAP.matcher(given).find();
        List<String> flags = sides.get(0).flags.stream()
                .filter(flag -> sides.stream().allMatch(side -> side.flags.contains(flag)) && !given.contains(flag))
                .filter(flag -> !flag.equals(JvmFlags.HUGE_PAGES) || (hasHugePages() && !given.contains("LargePages")))
                .toList();
        return new Steadying(
                flags,
                heap && flags.contains(JvmFlags.PRE_TOUCH),
                flags.contains(JvmFlags.SCALING)
                        && !STEERS_THE_COMPILER.matcher(given).find());
    }

    /**
     * For the forks of one pair.
     *
     * @param liveBytes what earlier forks of the case kept alive; 0 if there were none
     */
    public List<String> options(int pair, long liveBytes) {
        List<String> options = new ArrayList<>();
        if (heap) {
            long memory = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                    .getTotalMemorySize();
            long wanted = Long.highestOneBit(2 * Math.max(LEAST_HEAP, HEAP_OVER_LIVE * liveBytes) - 1);
            options.addAll(List.of("-Xms" + (Math.min(wanted, memory / 8) >> 20) + "m", PRE_TOUCH));
            if (flags.contains(JvmFlags.HUGE_PAGES)) {
                options.add("-XX:+" + JvmFlags.HUGE_PAGES);
            }
        }
        if (compiler) {
            // Steps of the golden ratio cover the range evenly, however many pairs there are.
            double scaling =
                    HIGHEST_SCALING * Math.pow(LOWEST_SCALING / HIGHEST_SCALING, (0.2 + pair * GOLDEN_RATIO) % 1);
            options.addAll(List.of(BATCH, String.format(Locale.ROOT, "-XX:%s=%.2f", JvmFlags.SCALING, scaling)));
        }
        return options;
    }

    /** A sentence for the report, if anything is added. */
    public Optional<String> note(long liveBytes) {
        String options = String.join(" ", options(0, liveBytes))
                .replaceFirst("-XX:" + JvmFlags.SCALING + "=.*", "and another " + JvmFlags.SCALING + " in each pair");
        return options.isEmpty()
                ? Optional.empty()
                : Optional.of("Both sides' forks were steadied with " + options + ". --plain-forks leaves that out.");
    }

    /** Where the kernel has them switched off, the JVM warns of the flag. */
    private static boolean hasHugePages() {
        try {
            return !Files.readString(Path.of("/sys/kernel/mm/transparent_hugepage/enabled"))
                    .contains("[never]");
        } catch (IOException notLinux) {
            return false;
        }
    }
}
