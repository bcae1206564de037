package dev.tensormark.measure;

import com.sun.management.OperatingSystemMXBean;
import dev.tensormark.agent.BackgroundCompiler;
import dev.tensormark.common.Jvm;
import dev.tensormark.result.CaseId;
import dev.tensormark.stats.Tuning;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * JVM options that make two forks of the same code run alike.
 *
 * <p>A heap that starts large and pre-touched spares the collector page faults, which are slow and come at random. No maximum
 * is set, so the heap can still grow. With {@code -Xbatch} a method is compiled when its call count is reached, and not when
 * the compiler gets to it, so both forks of a pair get the same code. {@link BackgroundCompiler} undoes that after the warm-up.
 *
 * @param heap whether to size the heap
 * @param hugePages whether to put that heap into huge pages, which halves the time of a pair whose heap grows large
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
            Pattern.compile("BackgroundCompilation|CompileThreshold|CompilationMode|CompilerDirectives|Tier|JVMCI");

    /** The starting heap over the live data, which leaves the collector room to copy. */
    private static final int HEAP_OVER_LIVE_DATA = 3;

    private static final double GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

    /** Pauses for compiling and collecting are part of a single shot, a percentile and a memory figure, so only means are steadied. */
    public static boolean suits(CaseId id) {
        return id.mode().equals("avgt") || id.mode().equals("thrpt");
    }

    /**
     * For the suite's own forks, whose times are reported as they are. They get no {@code -Xbatch}, which can move a score.
     * Their live data is known and often large, so the heap is sized for it.
     */
    public static List<String> ofOwnHeap(List<String> given, long liveBytes) {
        Jvm jvm = Jvm.likeThisOne().with(given);
        JvmFlags flags = JvmFlags.of(jvm.java(), jvm.options(), Path.of("").toAbsolutePath(), Map.of());
        return of(List.of(flags))
                .heapOptions(Long.highestOneBit(
                        2 * Math.max(Tuning.STARTING_HEAP_BYTES, HEAP_OVER_LIVE_DATA * liveBytes) - 1));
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

    /** For the forks of the pair with this index. */
    public List<String> options(int pair) {
        List<String> options = heapOptions(Tuning.STARTING_HEAP_BYTES);
        if (compiler) {
            // Each pair gets other thresholds, so that one lucky compilation cannot decide every pair.
            // Steps of the golden ratio cover the range evenly, however many pairs there are.
            double scaling = Tuning.HIGHEST_COMPILE_THRESHOLD
                    * Math.pow(
                            Tuning.LOWEST_COMPILE_THRESHOLD / Tuning.HIGHEST_COMPILE_THRESHOLD,
                            (0.2 + pair * GOLDEN_RATIO) % 1);
            options.addAll(List.of(
                    "-Xbatch", String.format(Locale.ROOT, "-XX:%s=%.2f", SCALING, scaling), BackgroundCompiler.ACCESS));
        }
        return options;
    }

    /** The options for the report. The scaling has no value there, since each pair gets another. */
    public List<String> reported() {
        List<String> options = heapOptions(Tuning.STARTING_HEAP_BYTES);
        if (compiler) {
            options.addAll(List.of("-Xbatch", "-XX:" + SCALING));
        }
        return options;
    }

    /** Several forks are alive at once, so each touches at most an eighth of the memory. */
    private List<String> heapOptions(long bytes) {
        List<String> options = new ArrayList<>();
        if (heap) {
            long memory = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                    .getTotalMemorySize();
            options.addAll(List.of("-Xms" + (Math.min(bytes, memory / 8) >> 20) + "m", "-XX:+" + PRE_TOUCH));
        }
        if (hugePages) {
            options.add("-XX:+" + HUGE_PAGES);
        }
        return options;
    }

    /** Where the kernel has huge pages switched off, the JVM warns of the flag. */
    private static boolean hasHugePages() {
        try {
            return !Files.readString(Path.of("/sys/kernel/mm/transparent_hugepage/enabled"))
                    .contains("[never]");
        } catch (IOException notLinux) {
            return false;
        }
    }
}
