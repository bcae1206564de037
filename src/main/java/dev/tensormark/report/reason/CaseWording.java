package dev.tensormark.report.reason;

import dev.tensormark.common.Quantities;
import dev.tensormark.common.UserPaths;
import dev.tensormark.gate.CaseReason;
import dev.tensormark.result.Metric;
import dev.tensormark.stats.Digits;
import org.apache.commons.lang3.StringUtils;

/** The note that says why a case got its verdict, and what would settle it. */
final class CaseWording {
    private static final String USE_AB = "compare the two jars with ab.";

    private CaseWording() {}

    static String of(CaseReason reason) {
        if (reason instanceof CaseReason.Plain plain) {
            return plain(plain);
        }
        if (reason instanceof CaseReason.ManyTimesWorse scores) {
            return "The score went from " + score(scores.base()) + " to " + score(scores.next())
                    + ". That gives no exact ratio, but it is many times worse.";
        }
        if (reason instanceof CaseReason.NewSideFailed failed) {
            return failed.failure();
        }
        if (reason instanceof CaseReason.NewSideUnavailable unavailable) {
            return "It is unavailable: " + unavailable.why();
        }
        if (reason instanceof CaseReason.Repaired repaired) {
            return "It fails on the base, and works now. " + repaired.failure();
        }
        if (reason instanceof CaseReason.BaseNotMeasured base) {
            return baseNotMeasured(base) + " " + base.failure();
        }
        if (reason instanceof CaseReason.OldBenchmarkFails old) {
            return "The benchmark was edited, and the base's version fails on the new code. " + old.failure();
        }
        if (reason instanceof CaseReason.ForksDiffer forks) {
            return forks.forksToSettle().isPresent()
                    ? "The forks differ too much to tell. Measure about "
                            + forks.forksToSettle().getAsInt() + " forks a side, or " + USE_AB
                    : "More forks are unlikely to settle this. Raise the threshold, or " + USE_AB;
        }
        if (reason instanceof CaseReason.PairsDiffer pairs) {
            return "Its pairs of forks differ too much for a verdict in the time allowed. About "
                    + pairs.pairsToSettle() + " pairs would settle it: give --max-time "
                    + Quantities.roundUp(pairs.timeToSettle()) + ".";
        }
        if (reason instanceof CaseReason.TooFewSamples few) {
            return few.timeToSettle() == null
                    ? "Every run needs JMH's JSON with " + few.needed() + " samples for it. Measure for longer."
                    : "A fork needs " + few.needed() + " calls for it. Give --max-time "
                            + Quantities.roundUp(few.timeToSettle()) + ".";
        }
        if (reason instanceof CaseReason.NotWarm cold) {
            return notWarm(cold);
        }
        if (reason instanceof CaseReason.IterationsCut cut) {
            return "Its iterations of " + Quantities.format(cut.declared()) + " were cut to "
                    + Quantities.format(cut.served()) + ". Give --max-time " + Quantities.roundUp(cut.timeToSettle())
                    + ".";
        }
        if (reason instanceof CaseReason.SharedFileChanged shared) {
            return UserPaths.withoutHome(shared.file().toString())
                    + " changed while it ran, and --share gives both sides that one file. Share only what no benchmark writes.";
        }
        return reason instanceof CaseReason.UnderAcceptance ruled ? acceptance(ruled) : outputs(reason);
    }

    private static String plain(CaseReason.Plain reason) {
        return switch (reason) {
            case SLOWER, FASTER, NOT_SLOWER -> "";
            case SAME_MODEL_FILES -> "The two files are the same, so nothing was measured.";
            case ONLY_ON_THE_NEW_SIDE -> "Only the new side has it.";
            case NOT_IN_THE_BASELINE -> "The base has no result for it.";
            case ONLY_IN_THE_BASE -> "Only the base side has it.";
            case NOT_IN_THE_RESULTS -> "The new results lack it. JMH leaves out a benchmark that fails.";
            case NEW_RUN_UNFINISHED -> "Its run is unfinished.";
            case SCORE_NOT_FINITE -> "The new score is not a finite number.";
            case NO_INTERVAL -> "No interval rules a slowdown out. Measure again.";
            case NO_EXACT_SCORE ->
                "A score is zero, approximate or not a number. Use JMH's JSON, or a finer time unit.";
            case NO_RAW_DATA ->
                "There is no raw data. Save JMH's JSON (-rf json) with 5 or more forks a side, or " + USE_AB;
            case ONE_FORK -> "One fork says nothing about noise. Measure 5 or more forks a side, or " + USE_AB;
            case RUNS_DIFFER -> "The runs differ too much to tell. Add baseline runs, or " + USE_AB;
            case MAY_BE_DRIFT ->
                "One run on each side cannot tell a change of this size from the machine's drift. Add baseline runs, or "
                        + USE_AB;
            case TOO_NEAR_THE_THRESHOLD ->
                "For pairs that differ this much, the change is too near the threshold for more time to settle. Choose another --threshold.";
            case OUT_OF_TOTAL_TIME ->
                "The total time ran out before it was judged. Give a longer --total-time, or fewer cases.";
            case BENCHMARK_REWRITTEN ->
                "Neither version of the benchmark runs on both sides, so the sides may not do the same work. If they do, accept the case, with a limit such as its threshold.";
            case NOT_REACHED -> "The comparison ended before this case. Run ab again.";
            case BATCH_SIZES_DIFFER ->
                "The scores are for batches of different sizes. Measure both sides with the same -bs.";
            case CONTRADICTS_RAW_DATA -> "A score does not agree with its own raw data. Use the file as JMH wrote it.";
            case BASE_RUN_UNFINISHED -> "The base's run ended before this case. Finish that run with run --resume.";
            case BASE_LACKS_SHARDS ->
                "The base has no result for it, and is only a part of its suite. Give all of the base's shards.";
            case METRIC_NOT_RECORDED ->
                "Not every run or fork has this figure. Measure both sides in the same way, and for allocation under compare with JMH's gc profiler.";
            case BUSY_BETWEEN_TURNS ->
                "A side kept the processor busy while the other was timed, and this system cannot suspend it. Compare on Linux or macOS.";
        };
    }

    private static String baseNotMeasured(CaseReason.BaseNotMeasured base) {
        return switch (base.doubt()) {
            case UNAVAILABLE ->
                "It was unavailable when the base was measured, so there is nothing to compare it with. Measure the base again.";
            case CUT_OFF -> "The base could not be run to its end, which does not show that it is broken.";
            case WORKS_ALONE -> "The base works alone, but failed beside the new side. Run ab again.";
            case WORKS_WITHOUT_OPTIONS ->
                "The base works without the JVM options that it was given. Give them to the new side alone, with --new-jvm-args.";
            case WORKS_WITHOUT_USERS_FILES ->
                "The base works only without the files that git ignores. Delete those that the new code wrote, or run ab in a fresh clone.";
            case CHECKOUT_NOT_WHOLE ->
                "The base failed, and its checkout lacks the content of "
                        + StringUtils.abbreviate(String.join(", ", base.absent()), 200)
                        + ". Get that with git submodule update --init, or git lfs fetch.";
            case NO_CHANGE_EXPLAINS_IT ->
                "The base failed, and no change of code or files explains why the new side works.";
        };
    }

    private static String notWarm(CaseReason.NotWarm cold) {
        String advised = Quantities.roundUp(cold.advised());
        String more = "Give --max-time " + advised + ", or fix the warm-up with --warmup.";
        return switch (cold.sign()) {
            case DECLARED_WARM_UP_CUT -> "There was no time for the warm-up that it declares. " + more;
            case NEVER_LEVELLED ->
                "Its scores were still moving, or its compiler still at work, after " + Quantities.format(cold.served())
                        + " of warm-up. " + more;
            case MOVED_WHILE_TIMED ->
                "Its scores were still moving while they were timed, in pair after pair. Give a longer --warmup, such as "
                        + advised + ".";
            case FIRST_PAIR_DISAGREES ->
                "The first pair, which warmed up longest, disagrees with the others. Give --warmup " + advised + ".";
        };
    }

    private static String acceptance(CaseReason.UnderAcceptance ruled) {
        Double limit = ruled.acceptance().limit();
        String source = ruled.acceptance().source();
        String upTo = limit == null ? "" : "up to " + ReasonWording.percent(limit);
        return switch (ruled.ruling()) {
            case ACCEPTED -> "Accepted by " + source + (limit == null ? "." : ", " + upTo + ".");
            case PAST_ITS_LIMIT -> "Only " + upTo + " is accepted by " + source + ".";
            case LIMIT_NOT_PROVEN -> "Only " + upTo + " is accepted by " + source + ", and more is not ruled out.";
            case NOT_A_SLOWDOWN ->
                "The pattern in " + source
                        + " does not cover this. One that names the outputs accepts a new answer, and none accepts a broken model.";
            case LIMIT_ON_A_REMOVAL ->
                "The limit in " + source
                        + " accepts only a measured change. If the case was removed on purpose, accept it with no limit.";
        };
    }

    private static String outputs(CaseReason reason) {
        if (reason instanceof CaseReason.OfAnOutput one) {
            return one.output().text();
        }
        if (reason instanceof CaseReason.PortsChanged ports) {
            return "Its inputs or outputs changed, so nothing was measured. It had " + ports.base() + ", and has "
                    + ports.next() + ".";
        }
        throw ReasonWording.noWordsFor(reason);
    }

    private static String score(Metric metric) {
        return (metric.approximate() ? "about " : "") + Digits.plain(metric.score(), 4) + " " + metric.unit();
    }
}
