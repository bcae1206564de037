package dev.tensormark.gate.ab;

import dev.tensormark.common.Reasons;
import dev.tensormark.common.Scratch;
import dev.tensormark.gate.ExtraMetric;
import dev.tensormark.gate.Finding;
import dev.tensormark.gate.explain.Inquiry;
import dev.tensormark.measure.turns.ForkPair;
import dev.tensormark.measure.turns.ForkResult;
import dev.tensormark.measure.turns.ForkSpec;
import dev.tensormark.measure.turns.SideFailure;
import dev.tensormark.result.CaseVerdict;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Runs pairs of profiled forks for a regression. No verdict depends on them. */
final class Profiling {

    private Profiling() {}

    /** The forks warm up for as long as the last of the pairs that were judged. */
    static Inquiry.Answer of(
            Finding regressed, boolean allocation, CaseTask task, PairedSides sides, List<CaseVerdict.Pair> judged)
            throws IOException {
        Duration warmUp = Duration.ofMillis(
                judged.isEmpty()
                        ? 0
                        : (long) (1e3 * judged.get(judged.size() - 1).baseFork().warmUpSeconds()));
        try (Scratch files = new Scratch()) {
            Inquiry inquiry = new Inquiry(regressed, allocation, files.path());
            try {
                return sides.run(task, plain -> {
                    for (int i = 0; i < Inquiry.PAIRS; i++) {
                        ForkPair pair = plain.with(
                                        plain.base().with(inquiry.jvmArgs(0)),
                                        plain.next().with(inquiry.jvmArgs(1)))
                                .run(List.of(), warmUp, Inquiry.TIMED);
                        inquiry.add(timed(pair.base(), plain.base()), timed(pair.next(), plain.next()));
                    }
                    return inquiry.conclude();
                });
            } catch (SideFailure | IOException failure) {
                return Inquiry.failed(Reasons.tidy(String.valueOf(failure.getMessage())));
            }
        }
    }

    private static Inquiry.Timed timed(ForkResult fork, ForkSpec spec) {
        return new Inquiry.Timed(
                Instant.ofEpochMilli(fork.log().timedFromMillis()),
                fork.operations(),
                fork.seconds() * spec.id().threads(),
                Figure.value(ExtraMetric.ALLOCATION, fork).orElse(1) * fork.operations());
    }
}
