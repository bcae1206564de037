package dev.tensormark.gate.ab;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Interruption;
import dev.tensormark.gate.CaseReason;
import dev.tensormark.gate.Evidence;
import dev.tensormark.gate.ExtraMetric;
import dev.tensormark.measure.Steadying;
import dev.tensormark.measure.turns.ForkHost;
import dev.tensormark.measure.turns.ForkPair;
import dev.tensormark.measure.turns.ForkSpec;
import dev.tensormark.measure.turns.Hosts;
import dev.tensormark.measure.turns.Machine;
import dev.tensormark.measure.turns.PairLog;
import dev.tensormark.measure.turns.PairRunner;
import dev.tensormark.measure.turns.Round;
import dev.tensormark.measure.turns.SideFailure;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.lang3.ObjectUtils;

/** Measures cases on two given sides, and finds out why when a pair of forks fails. Owns the sides' hosts. */
final class PairedSides implements AutoCloseable {
    static final String APART =
            "Its two forks cannot be alive together, so they ran one after the other. That is noisier.";
    private static final Duration TIME_FOR_A_LOOK_AT_TAILS = Duration.ofSeconds(15);
    private static final Duration LEAST_TIME_TO_COLLIDE = Duration.ofSeconds(20);

    final Hosts hosts;
    private final boolean steady;
    private final Machine machine;
    private final Interruption interruption;
    private final Consumer<Recording> recorder;

    /** The benchmarks whose two forks cannot be alive together, each with the failure that showed it. */
    private final Map<String, String> colliding = new HashMap<>();

    /** The benchmarks whose forks have been steadied. */
    private final Set<String> steadied = new HashSet<>();

    /** The benchmarks that failed when steadied and now run without it, each with its failure. */
    private final Map<String, String> unsteadied = new HashMap<>();

    PairedSides(Hosts hosts, boolean steady, Machine machine, Interruption interruption, Consumer<Recording> recorder) {
        this.recorder = recorder;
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
        List<String> options = planned.entry().jvmArgs();
        Steadying steadying = steady
                        && Steadying.suits(planned.id())
                        && !unsteadied.containsKey(planned.id().benchmark())
                ? Steadying.of(List.of(
                        base.flags(requireNonNull(planned.base()), options),
                        next.flags(requireNonNull(planned.next()), options)))
                : Steadying.NONE;
        if (!steadying.equals(Steadying.NONE)) {
            steadied.add(planned.id().benchmark());
        }
        return steadying;
    }

    /** Runs one pair without the declared warm-up. No verdict rests on it. */
    private ForkPair shortPair(CaseTask task, boolean takingSamples) throws SideFailure, IOException {
        return run(
                task,
                runner ->
                        (takingSamples ? runner.takingSamples() : runner).run(List.of(), Duration.ZERO, Duration.ZERO));
    }

    /** Measures the case, and tries once more if our options or the other fork may have caused a failure. */
    Evidence measure(CaseTask task) throws SideFailure, IOException {
        Evidence evidence;
        try {
            evidence = measureOnce(task);
        } catch (SideFailure failure) {
            if (failure.isOutOfTime() || interruption.wasTheCause() || !isWorthAnotherTry(task, failure)) {
                throw failure;
            }
            evidence = measureOnce(task);
        }
        Optional<Path> shared = hosts.changedSharedFile();
        if (shared.isPresent()) {
            return task.blank(new CaseReason.SharedFileChanged(shared.get()));
        }
        String withSteadying = unsteadied.get(task.planned().id().benchmark());
        if (withSteadying != null) {
            evidence = evidence.noting(
                    "Both sides ran without the JVM options that the gate adds to reduce noise. With them:  "
                            + withSteadying);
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
            return new Round(alone, task.limits(), machine, Steadying.NONE, false)
                    .run(Round.Least.warmUpOf(Conditions.firstWarmUp(alone)));
        });
    }

    /**
     * Our steadying or a collision is to blame if each fork works alone and plain, and the two fail together once more. Without
     * that, a rare crash of the new side would be excused. A base that fails only now and then is no reason to stop the change.
     */
    private boolean isWorthAnotherTry(CaseTask task, SideFailure failure) throws SideFailure, IOException {
        String benchmark = task.planned().id().benchmark();
        boolean killed = failure.kind == SideFailure.Kind.KILLED;
        if (!killed && colliding.containsKey(benchmark)) {
            return false;
        }
        if (!killed) {
            long start = machine.clock().getAsLong();
            runAlone(task, failure.isOfTheBase());
            runAlone(task, !failure.isOfTheBase());
            // A fork that waits for a lock says nothing, and it is known by now how long the two take.
            Duration limit =
                    ObjectUtils.max(LEAST_TIME_TO_COLLIDE, machine.since(start).multipliedBy(3));
            if (failTogether(task, limit)) {
                if (!dropSteadying(benchmark, failure) || failTogether(task, limit)) {
                    unsteadied.remove(benchmark);
                    colliding.put(
                            benchmark,
                            failure.kind == SideFailure.Kind.HUNG
                                    ? "Together, one waited without end."
                                    : "Together: " + failure.reason());
                }
                return true;
            }
        }
        if (killed || failure.isOfTheBase()) {
            dropSteadying(benchmark, failure);
            return true;
        }
        return false;
    }

    /** Returns false if the benchmark was not steadied. */
    private boolean dropSteadying(String benchmark, SideFailure failure) {
        return steadied.contains(benchmark) && unsteadied.putIfAbsent(benchmark, failure.reason()) == null;
    }

    private boolean failTogether(CaseTask task, Duration limit) throws SideFailure, IOException {
        long end = machine.clock().getAsLong() + limit.toNanos();
        boolean deadlineFirst = task.deadline().isPresent() && task.deadline().getAsLong() - end < 0;
        try {
            shortPair(
                    deadlineFirst
                            ? task
                            : new CaseTask(task.planned(), task.limits(), OptionalLong.of(end), task.criteria()),
                    false);
            return false;
        } catch (SideFailure again) {
            if (again.isOutOfTime() && deadlineFirst) {
                throw again;
            }
            return true;
        }
    }

    /** Percentiles take pairs of their own: sampling skips most fast calls, so its mean could miss a stall. */
    private Evidence measureOnce(CaseTask task) throws SideFailure, IOException {
        boolean tails = task.criteria().judgesTails();
        CaseTask each = tails ? task.halved() : task;
        Evidence means = run(
                each,
                runner -> record(each, runner)
                        .replay()
                        .evidence()
                        .measuredWith(runner.steadying().reported()));
        try {
            if (tails) {
                Recording.Replay sampled = run(each, runner -> record(each, runner.takingSamples()))
                        .replay();
                return means.and(sampled.evidence().findings())
                        .noting(PairEvidence.remarks(sampled.counted(), task.criteria(), ExtraMetric::isATail));
            }
            if (task.planned().id().mode().equals("sample")
                    && means.main().verdict() != CaseVerdict.Verdict.REGRESSED) {
                ForkPair pair = shortPair(
                        task.within(ObjectUtils.min(
                                TIME_FOR_A_LOOK_AT_TAILS, task.limits().limit().dividedBy(4))),
                        true);
                return means.noting(PairEvidence.remarks(List.of(pair), task.criteria(), ExtraMetric::isATail));
            }
            return means;
        } catch (SideFailure failure) {
            // A look at percentiles that nobody asked for takes nothing from the verdict, unless the new side broke in
            // it.
            if (!failure.isOutOfTime()
                    && (tails || (!failure.isOfTheBase() && failure.kind == SideFailure.Kind.BROKE))) {
                throw failure;
            }
            return means.and(task.blankTails(CaseReason.Plain.OUT_OF_TOTAL_TIME));
        }
    }

    /** Measures pairs until the stopping rule has enough. */
    private Recording record(CaseTask task, PairRunner runner) throws SideFailure {
        Conditions conditions = Conditions.of(task, runner);
        StoppingRule rule = new StoppingRule(conditions);
        List<PairLog> logs = new ArrayList<>();
        while (!rule.isOver()) {
            ForkPair pair = runner.run(rule.pairs(), rule.warmUp(), Duration.ZERO);
            logs.add(pair.log());
            rule.add(pair, false);
        }
        List<String> notes = new ArrayList<>(task.planned().notes());
        if (runner.base().perCall()) {
            notes.add("Its batch size was " + runner.base().batch() + " and is now "
                    + runner.next().batch() + ", so the scores are for one call.");
        }

        Recording recording = new Recording(Recording.FORMAT_VERSION, conditions, notes, logs);
        recorder.accept(recording);
        return recording;
    }

    @Override
    public void close() {
        hosts.close();
    }
}
