package dev.tensormark.gate.ab;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Interruption;
import dev.tensormark.common.Reasons;
import dev.tensormark.common.UserPaths;
import dev.tensormark.gate.Evidence;
import dev.tensormark.gate.ExtraMetric;
import dev.tensormark.gate.Finding;
import dev.tensormark.measure.Steadying;
import dev.tensormark.measure.turns.ForkHost;
import dev.tensormark.measure.turns.ForkPair;
import dev.tensormark.measure.turns.ForkSpec;
import dev.tensormark.measure.turns.Hosts;
import dev.tensormark.measure.turns.Machine;
import dev.tensormark.measure.turns.PairRunner;
import dev.tensormark.measure.turns.Round;
import dev.tensormark.measure.turns.SideFailure;
import dev.tensormark.result.CaseId;
import dev.tensormark.stats.Change;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.commons.lang3.ObjectUtils;

/** Measures cases on two given sides, and finds out why when a pair of forks fails. Owns the sides' hosts. */
final class PairedSides implements AutoCloseable {
    static final String APART =
            "Its two forks cannot be alive together, so they ran one after the other, alternating. That is noisier than taking turns.";
    private static final Duration TIME_FOR_A_LOOK_AT_TAILS = Duration.ofSeconds(15);
    private static final Duration LEAST_TIME_TO_COLLIDE = Duration.ofSeconds(20);

    final Hosts hosts;
    private final boolean steady;
    private final Machine machine;
    private final Interruption interruption;
    /** The benchmarks whose forks collide, each with how that showed. */
    private final Map<String, String> colliding = new HashMap<>();

    PairedSides(Hosts hosts, boolean steady, Machine machine, Interruption interruption) {
        this.steady = steady;
        this.hosts = hosts;
        this.machine = machine;
        this.interruption = interruption;
    }

    interface Work<T> {
        T with(PairRunner runner) throws SideFailure, IOException;
    }

    /** Runs pairs of the case's forks. */
    <T> T run(CaseTask task, Work<T> work) throws SideFailure, IOException {
        PlannedCase planned = task.planned();
        return hosts.attempt(
                task.deadline(),
                (base, next) -> work.with(new PairRunner(
                        ForkSpec.of(base, requireNonNull(planned.base()), planned.entry()),
                        ForkSpec.of(next, requireNonNull(planned.next()), planned.entry()),
                        task.limits(),
                        machine,
                        colliding.containsKey(planned.id().benchmark()),
                        task.criteria().metrics().containsKey(ExtraMetric.LOAD),
                        steadying(planned, base, next))));
    }

    private Steadying steadying(PlannedCase planned, ForkHost base, ForkHost next) {
        return steady && Steadying.suits(planned.id())
                ? Steadying.of(
                        List.of(base.jvm(requireNonNull(planned.base())), next.jvm(requireNonNull(planned.next()))),
                        planned.entry().jvmArgs())
                : Steadying.NONE;
    }

    /** One pair with no more warm-up than its scores ask for, which can raise a suspicion but settles nothing. */
    ForkPair glance(CaseTask task, boolean takingSamples, List<ForkPair> earlier, Duration leastTimed)
            throws SideFailure, IOException {
        return run(
                task,
                runner -> (takingSamples ? runner.takingSamples() : runner).run(earlier, Duration.ZERO, leastTimed));
    }

    private ForkPair glance(CaseTask task, boolean takingSamples) throws SideFailure, IOException {
        return glance(task, takingSamples, List.of(), Duration.ZERO);
    }

    /** A side that fails here also fails alone, or now and then. */
    Evidence measure(CaseTask task) throws SideFailure, IOException {
        Evidence evidence;
        try {
            evidence = measureOnce(task);
        } catch (SideFailure failure) {
            if (failure.isOutOfTime()
                    || interruption.wasTheCause()
                    || !(Reasons.isAKill(failure.reason()) || isWorthAnotherTry(task, failure))) {
                throw failure;
            }
            evidence = measureOnce(task);
        }
        Optional<Path> shared = hosts.changedSharedFile();
        if (shared.isPresent()) {
            return task.blank(
                    Finding.Kind.COMPARED,
                    UserPaths.withoutHome(shared.get().toString())
                            + " changed while it ran, and the sides share it, since it is past the limits for a copy. If the benchmark makes it, delete it first.");
        }
        String collision = colliding.get(task.planned().id().benchmark());
        return collision == null ? evidence : evidence.noting(APART + " " + collision);
    }

    /** Runs one fork of one side with nothing beside it, and with the warm-up of a first pair. */
    void runAlone(CaseTask task, boolean base) throws SideFailure, IOException {
        CaseId id = requireNonNull(base ? task.planned().base() : task.planned().next());
        hosts.attempt(task.deadline(), (ofBase, ofNew) -> {
            List<ForkSpec> alone = List.of(
                    ForkSpec.of(base ? ofBase : ofNew, id, task.planned().entry()));
            return new Round(alone, task.limits(), machine).run(WarmUpCheck.owed(alone));
        });
    }

    /** Forks collide if each works alone and the two fail together once more. Without that, a rare crash would pass for a collision. */
    private boolean isWorthAnotherTry(CaseTask task, SideFailure failure) throws SideFailure, IOException {
        if (colliding.containsKey(task.planned().id().benchmark())) {
            return false;
        }
        long start = machine.clock().getAsLong();
        runAlone(task, failure.isOfTheBase());
        runAlone(task, !failure.isOfTheBase());
        long now = machine.clock().getAsLong();
        // A fork that waits for a lock says nothing, and it is known by now how long the two take.
        long limit = now + Math.max(LEAST_TIME_TO_COLLIDE.toNanos(), 3 * (now - start));
        boolean deadlineFirst = task.deadline().isPresent() && task.deadline().getAsLong() - limit < 0;
        try {
            glance(
                    deadlineFirst
                            ? task
                            : new CaseTask(task.planned(), task.limits(), OptionalLong.of(limit), task.criteria()),
                    false);
        } catch (SideFailure again) {
            if (again.isOutOfTime() && deadlineFirst) {
                throw again;
            }
            colliding.put(
                    task.planned().id().benchmark(),
                    failure.kind == SideFailure.Kind.HUNG
                            ? "Together, one waited without end."
                            : "Together: " + failure.reason());
            return true;
        }
        // A base that fails only now and then is no reason to stop the change.
        return failure.isOfTheBase();
    }

    /** Percentiles take pairs of their own: sampling skips most fast calls, so its mean could miss a stall. */
    private Evidence measureOnce(CaseTask task) throws SideFailure, IOException {
        boolean tails = task.criteria().judgesTails();
        CaseTask each = tails ? task.halved() : task;
        Evidence means = run(each, runner -> PairEvidence.measure(each, runner)).ofMeans();
        try {
            if (tails) {
                PairEvidence sampled = run(each, runner -> PairEvidence.measure(each, runner.takingSamples()));
                return means.and(sampled.ofTails())
                        .noting(PairEvidence.remarks(
                                sampled.measured().pairs(), task.criteria(), ExtraMetric::isATail));
            }
            if (task.planned().id().mode().equals("sample") && means.main().change() != Change.REGRESSED) {
                ForkPair pair = glance(
                        task.within(ObjectUtils.min(
                                TIME_FOR_A_LOOK_AT_TAILS, task.limits().limit().dividedBy(4))),
                        true);
                return means.noting(PairEvidence.remarks(List.of(pair), task.criteria(), ExtraMetric::isATail));
            }
            return means;
        } catch (SideFailure failure) {
            // A failed look at percentiles that nobody asked for takes nothing from the verdict.
            if (tails && !failure.isOutOfTime()) {
                throw failure;
            }
            return means.and(task.blankTails(metric -> true, metric -> SuiteRun.OUT_OF_TIME));
        }
    }

    @Override
    public void close() {
        hosts.close();
    }
}
