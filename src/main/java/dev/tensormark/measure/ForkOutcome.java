package dev.tensormark.measure;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Quantities;
import dev.tensormark.common.Reasons;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.Load;
import java.io.Serializable;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.runner.BenchmarkException;
import org.openjdk.jmh.runner.RunnerException;

/** How one fork ended. */
public sealed interface ForkOutcome {
    record Measured(
            BenchmarkResult result,
            Map<String, Object> facts,
            @Nullable Load load) implements ForkOutcome {}

    /** {@code mayPass} means that a retry may succeed, as when a fork was killed or the machine slept. */
    record Unmeasured(CaseRecord.Status status, String reason, boolean mayPass) implements ForkOutcome, Serializable {
        public static Unmeasured hung(CaseRecord one) {
            return cutShort(Reasons.HUNG + Quantities.format(ForkLauncher.limit(one))
                    + " and was killed. If the case is just slow, raise \"timeout\" in the profile.");
        }

        public static Unmeasured failed(String reason) {
            return new Unmeasured(CaseRecord.Status.FAILED, Reasons.tidy(reason), Reasons.isAKill(reason));
        }

        public static Unmeasured cutShort(String reason) {
            return new Unmeasured(CaseRecord.Status.FAILED, Reasons.tidy(reason), true);
        }

        /** Digs the fork's own exception out of JMH's wrappers, or reads a crash from the log. */
        public static Unmeasured of(RunnerException failure, String log) {
            Matcher crash = Pattern.compile("# Problematic frame:\\R# (.*)").matcher(log);
            if (crash.find()) {
                return failed("The fork crashed in native code, at " + crash.group(1)
                        + ". The JVM's report is in the run folder.");
            }
            Throwable cause = requireNonNullElse(failure.getCause(), failure);
            while (cause instanceof BenchmarkException && cause.getSuppressed().length > 0) {
                cause = cause.getSuppressed()[0];
            }
            String message = String.valueOf(cause.getMessage());
            if (cause instanceof UnavailableException) {
                return new Unmeasured(CaseRecord.Status.UNAVAILABLE, Reasons.tidy(message), false);
            }
            if (cause instanceof WorkloadException || cause instanceof BadInputException) {
                return failed(message);
            }
            return failed((message.startsWith("Forked VM") ? message : cause.toString()) + ". See jmh.log.");
        }
    }
}
