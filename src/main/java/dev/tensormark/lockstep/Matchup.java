package dev.tensormark.lockstep;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Interruption;
import dev.tensormark.common.Reasons;
import dev.tensormark.common.UserPaths;
import dev.tensormark.gate.Aspect;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Estimate;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.stats.Risk;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;

/** Measures cases on two given sides, and finds out why when a pair of forks fails. Owns the sides' hosts. */
final class Matchup implements AutoCloseable {
    static final String APART =
            "Its two forks cannot be alive together, so they ran one after the other, alternating. That is noisier than taking turns.";
    private static final Duration TIME_FOR_A_LOOK_AT_TAILS = Duration.ofSeconds(15);
    private static final Duration LEAST_TIME_TO_COLLIDE = Duration.ofSeconds(20);

    final Hosts hosts;
    private final Heat.Machine machine;
    private final Interruption interruption;
    /** The benchmarks whose forks collide, each with how that showed. */
    private final Map<String, String> colliding = new HashMap<>();

    /**
     * One case with its limits.
     *
     * @param aspects the threshold of each that gets a verdict
     */
    record Task(
            Pairing.Planned planned,
            Pace pace,
            OptionalLong deadline,
            Risk risk,
            double threshold,
            Map<Aspect, Double> aspects) {
        Task at(Pace other) {
            return new Task(planned, other, deadline, risk, threshold, aspects);
        }

        Task of(Pairing.Planned other) {
            return new Task(other, pace, deadline, risk, threshold, aspects);
        }

        /** For one of two measurements that share its time. */
        Task halved() {
            return pace.maxTime() == null ? this : at(pace.within(pace.limit().dividedBy(2)));
        }

        boolean judgesTails() {
            return aspects.keySet().stream().anyMatch(aspect -> aspect.percent() > 0);
        }

        CaseVerdict unmeasured(Verdict verdict, String why) {
            return CaseVerdict.of(planned.id(), verdict, Estimate.NONE, threshold, List.of(why));
        }
    }

    Matchup(Hosts hosts, Heat.Machine machine, Interruption interruption) {
        this.hosts = hosts;
        this.machine = machine;
        this.interruption = interruption;
    }

    LockstepCase start(Task task) {
        return new LockstepCase(task, colliding.containsKey(task.planned.id().benchmark()), machine);
    }

    /** The benchmark's verdict, and then those of its members and aspects. A side that fails here also fails alone, or now and then. */
    List<CaseVerdict> measure(Task task) throws SideFailure, IOException {
        List<CaseVerdict> verdicts;
        try {
            verdicts = measureOnce(task);
        } catch (SideFailure failure) {
            if (failure.isOutOfTime()
                    || interruption.wasTheCause()
                    || !(Reasons.isAKill(failure.reason()) || isWorthAnotherTry(task, failure))) {
                throw failure;
            }
            verdicts = measureOnce(task);
        }
        Optional<Path> shared = hosts.changedSharedFile();
        if (shared.isPresent()) {
            return List.of(
                    task.unmeasured(
                            Verdict.INCONCLUSIVE,
                            UserPaths.withoutHome(shared.get().toString())
                                    + " changed while it ran, and the sides share it, since it is past the limits for a copy. If the benchmark makes it, delete it first."));
        }
        String collision = colliding.get(task.planned.id().benchmark());
        return collision == null ? verdicts : noted(verdicts, List.of(APART + " " + collision));
    }

    /** Runs one fork of one side with nothing beside it. */
    void runAlone(Task task, boolean base) throws SideFailure, IOException {
        hosts.attempt(
                task.deadline,
                (ofBase, ofNew) -> start(task)
                        .alone(
                                base ? ofBase : ofNew,
                                requireNonNull(base ? task.planned.base() : task.planned.next())));
    }

    /** With the notes on the benchmark's own verdict. */
    static List<CaseVerdict> noted(List<CaseVerdict> verdicts, List<String> notes) {
        return Stream.concat(
                        Stream.of(verdicts.get(0).withNotes(notes)),
                        verdicts.stream().skip(1))
                .toList();
    }

    /** Forks collide if each works alone and the two fail together once more. Without that, a rare crash would pass for a collision. */
    private boolean isWorthAnotherTry(Task task, SideFailure failure) throws SideFailure, IOException {
        if (colliding.containsKey(task.planned.id().benchmark())) {
            return false;
        }
        long start = machine.clock().getAsLong();
        runAlone(task, failure.isOfTheBase());
        runAlone(task, !failure.isOfTheBase());
        long now = machine.clock().getAsLong();
        // A fork that waits for a lock says nothing, and it is known by now how long the two take.
        long limit = now + Math.max(LEAST_TIME_TO_COLLIDE.toNanos(), 3 * (now - start));
        boolean deadlineFirst = task.deadline.isPresent() && task.deadline.getAsLong() - limit < 0;
        try {
            hosts.attempt(
                    deadlineFirst ? task.deadline : OptionalLong.of(limit),
                    (base, next) -> start(task).glance(base, next, false));
        } catch (SideFailure again) {
            if (again.isOutOfTime() && deadlineFirst) {
                throw again;
            }
            colliding.put(
                    task.planned.id().benchmark(),
                    failure.kind == SideFailure.Kind.HUNG
                            ? "Together, one waited without end."
                            : "Together: " + failure.reason());
            return true;
        }
        // A base that fails only now and then is no reason to stop the change.
        return failure.isOfTheBase();
    }

    private List<CaseVerdict> measureOnce(Task task) throws SideFailure, IOException {
        Task each = task.judgesTails() ? task.halved() : task;
        List<CaseVerdict> verdicts = new ArrayList<>(hosts.attempt(task.deadline, start(each)::measure));
        try {
            if (task.judgesTails()) {
                LockstepCase tails = start(each);
                verdicts.addAll(hosts.attempt(task.deadline, tails::measureSamples));
                return noted(verdicts, tails.remarks(aspect -> aspect.percent() > 0));
            }
            if (task.planned.id().mode().equals("sample") && !verdicts.get(0).fails()) {
                LockstepCase tails = start(task.at(task.pace.within(ObjectUtils.min(
                        TIME_FOR_A_LOOK_AT_TAILS, task.pace.limit().dividedBy(4)))));
                hosts.attempt(task.deadline, (base, next) -> tails.glance(base, next, true));
                return noted(verdicts, tails.remarks(aspect -> aspect.percent() > 0));
            }
        } catch (SideFailure failure) {
            // A look that nobody asked for takes nothing from the verdict.
            if (task.judgesTails() && !failure.isOutOfTime()) {
                throw failure;
            }
            task.aspects.forEach((aspect, own) -> {
                if (aspect.percent() > 0) {
                    verdicts.add(CaseVerdict.of(
                            aspect.of(task.planned.id()),
                            Verdict.INCONCLUSIVE,
                            Estimate.NONE,
                            own,
                            List.of(Lockstep.OUT_OF_TIME)));
                }
            });
        }
        return verdicts;
    }

    @Override
    public void close() {
        hosts.close();
    }
}
