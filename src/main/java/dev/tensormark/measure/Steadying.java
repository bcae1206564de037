package dev.tensormark.measure;

import com.sun.management.OperatingSystemMXBean;
import dev.tensormark.project.Side;
import dev.tensormark.result.CaseId;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * JVM options that make two forks of the same code run alike.
 *
 * <p>A heap that starts large and touched spares the collector new pages, which are dear and come at random. With {@code
 * -Xbatch} a method is compiled when its count is reached, and not when the compiler gets to it, so both forks of a pair get
 * the same code. No maximum is set for the heap, so it can still grow as it would have.
 *
 * @param heap whether to size the heap
 * @param hugePages whether to put that heap into huge pages
 * @param compiler whether to add {@code -Xbatch}
 */
public record Steadying(boolean heap, boolean hugePages, boolean compiler) {
    public static final Steadying NONE = new Steadying(false, false, false);

    private static final String PRE_TOUCH = "AlwaysPreTouch";
    private static final String HUGE_PAGES = "UseTransparentHugePages";
    private static final String SCALING = "CompileThresholdScaling";

    /** A heap of the user's can be of any size, and touching it can take minutes or more memory than there is. */
    private static final Pattern SIZES_THE_HEAP = Pattern.compile(
            "^(Min|Max|Initial|SoftMax)HeapSize$|^(Max)?NewSize$|^OldSize$|RAM|HeapSizeLimit|Epsilon|AggressiveHeap|"
                    + PRE_TOUCH);

    private static final Pattern CHOOSES_PAGES = Pattern.compile("LargePage|HugePage|HugeTLB");
    private static final Pattern STEERS_THE_COMPILER =
            Pattern.compile("BackgroundCompilation|CompileThreshold|CompilationMode|Tier|JVMCI");

    private static final long LEAST_HEAP = 256L << 20;
    private static final int HEAP_OVER_LIVE = 3;

    /** Other thresholds give the compiler other profiles to go by, so one lucky compilation cannot decide every pair. */
    private static final double LOWEST_SCALING = 0.5;

    private static final double HIGHEST_SCALING = 1.2;
    private static final double GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

    /** Pauses for compiling and collecting are part of a single shot, a percentile and a memory figure, so only means are steadied. */
    public static boolean suits(CaseId id) {
        return id.mode().equals("avgt") || id.mode().equals("thrpt");
    }

    /** For forks of this JVM whose times are reported as they are. They get the heap alone, since {@code -Xbatch} can move the level. */
    public static List<String> ofOwnHeap(List<String> given, long liveBytes) {
        List<String> options =
                new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
        options.addAll(given);
        JvmFlags flags =
                JvmFlags.of(Side.ofThisJar().java(), options, Path.of("").toAbsolutePath(), Map.of());
        return of(List.of(flags)).heapAlone().options(0, liveBytes);
    }

    /** The same, with the compiler left as it is by default. */
    public Steadying heapAlone() {
        return new Steadying(heap, hugePages, false);
    }

    /** Both sides get the same, so what either lacks or sets itself is left out for both. */
    public static Steadying of(List<JvmFlags> sides) {
        boolean heap = sides.stream().allMatch(side -> side.isFree(PRE_TOUCH, SIZES_THE_HEAP));
        return new Steadying(
                heap,
                heap && hasHugePages() && sides.stream().allMatch(side -> side.isFree(HUGE_PAGES, CHOOSES_PAGES)),
                // -Xint and -Xcomp switch one of these two off, and the JVM does not count that as set.
                sides.stream()
                        .allMatch(side -> side.isFree(SCALING, STEERS_THE_COMPILER)
                                && side.isOn("UseCompiler")
                                && side.isOn("UseInterpreter")));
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
            options.addAll(List.of("-Xms" + (Math.min(wanted, memory / 8) >> 20) + "m", "-XX:+" + PRE_TOUCH));
            if (hugePages) {
                options.add("-XX:+" + HUGE_PAGES);
            }
        }
        if (compiler) {
            // Steps of the golden ratio cover the range evenly, however many pairs there are.
            double scaling =
                    HIGHEST_SCALING * Math.pow(LOWEST_SCALING / HIGHEST_SCALING, (0.2 + pair * GOLDEN_RATIO) % 1);
            options.addAll(List.of("-Xbatch", String.format(Locale.ROOT, "-XX:%s=%.2f", SCALING, scaling)));
        }
        return options;
    }

    /** A sentence for the report, if anything is added. */
    public Optional<String> note(long liveBytes) {
        String options = String.join(" ", options(0, liveBytes))
                .replaceFirst("-XX:" + SCALING + "=.*", "and another " + SCALING + " in each pair");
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
