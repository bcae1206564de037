package dev.tensormark.lockstep;

import static java.util.Objects.requireNonNull;

import dev.tensormark.explain.Inquiry;
import dev.tensormark.fork.Interruption;
import dev.tensormark.fork.Reasons;
import dev.tensormark.fork.Scratch;
import dev.tensormark.gate.Aspect;
import dev.tensormark.gate.Policy;
import dev.tensormark.plan.Listed;
import dev.tensormark.project.Side;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Estimate;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.stats.Risk;
import dev.tensormark.workload.BadInputException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;

/** Gives one case at a time its verdicts. Owns the two sides' hosts, and replaces them after a failure. */
final class CaseJudge implements AutoCloseable {
    private static final Duration TIME_FOR_A_LOOK_AT_TAILS = Duration.ofSeconds(15);

    private final Lockstep.Starter starter;
    private final List<Side> sides;
    private final Heat.Machine machine;
    private final Interruption interruption;
    private final Policy policy;
    private final Set<Aspect> aspects;
    private final List<Player> hosts = new ArrayList<>();
    private List<List<Listed>> lists = List.of();

    /** What a glance saw: the scores, and how many times its threshold the worst figure's growth was. */
    record Glance(Estimate estimate, double suspicion, List<String> remarks) {}

    private interface Attempt<T> {
        T on(Player base, Player next) throws SideFailure, IOException;
    }

    CaseJudge(
            Lockstep.Starter starter,
            List<Side> sides,
            Heat.Machine machine,
            Interruption interruption,
            Policy policy,
            Set<Aspect> aspects) {
        this.starter = starter;
        this.sides = sides;
        this.machine = machine;
        this.interruption = interruption;
        this.policy = policy;
        this.aspects = aspects;
    }

    /** The benchmarks of the base and of the new side. */
    List<List<Listed>> lists() throws IOException {
        if (hosts.isEmpty()) {
            hosts.add(starter.start("base", sides.get(0)));
            hosts.add(starter.start("new", sides.get(1)));
            try {
                lists = List.of(hosts.get(0).awaitList(), hosts.get(1).awaitList());
            } catch (SideFailure failure) {
                throw new BadInputException(
                        failure.getMessage() + " Check that the jar holds JMH and runs on that JVM.");
            }
        }
        return lists;
    }

    Declared declared(Pairing.Planned planned) {
        return hosts.get(1).declared(requireNonNull(planned.next()));
    }

    /** At most. A group has one for each member as well. */
    int verdictsOf(Pairing.Planned planned) {
        int members = declared(planned).members();
        return (members > 1 ? 1 + members : 1) + thresholds(planned).size();
    }

    boolean wasInterrupted() {
        return hosts.isEmpty() ? interruption.wasTheCause() : interruption.isRequested();
    }

    /** Nothing if the base side took too long. A side that fails is as suspect as can be. */
    Optional<Glance> glance(Pairing.Planned planned, Pace pace, long deadline, Risk risk) throws IOException {
        LockstepCase brief = lockstep(planned, pace, risk);
        try {
            boolean tails = judgesTails(planned);
            Pair pair = attempt(OptionalLong.of(deadline), (base, next) -> brief.glance(base, next, tails));
            Estimate estimate = Estimate.ofCosts(
                    pair.base().cost(""),
                    pair.next().cost(""),
                    pair.base().scores().get(0).unit());
            double suspicion = Stream.concat(Stream.of(""), pair.base().scores().get(0).members().keySet().stream())
                    .mapToDouble(member ->
                            growth(pair.base().cost(member), pair.next().cost(member), threshold(planned)))
                    .max()
                    .orElseThrow();
            for (Map.Entry<Aspect, Double> one : thresholds(planned).entrySet()) {
                if (pair.has(one.getKey())) {
                    suspicion = Math.max(
                            suspicion,
                            growth(
                                    pair.base().value(one.getKey()).orElseThrow(),
                                    pair.next().value(one.getKey()).orElseThrow(),
                                    one.getValue()));
                }
            }
            return Optional.of(new Glance(estimate, suspicion, brief.remarks(aspect -> true)));
        } catch (SideFailure failure) {
            if (failure.kind != SideFailure.Kind.OUT_OF_TIME) {
                return Optional.of(new Glance(
                        Estimate.NONE, Double.POSITIVE_INFINITY, List.of(String.valueOf(failure.getMessage()))));
            }
            // The new side may hang or crawl, or both may be slow to start. It ranks as a doubling.
            return Optional.of(new Glance(
                            Estimate.NONE,
                            growth(1, 2, threshold(planned)),
                            List.of("Its glance ran out of time on the new side.")))
                    .filter(glance -> failure.role.equals("new"));
        }
    }

    /** Nothing if the deadline came first. */
    Optional<List<CaseVerdict>> judge(Pairing.Planned planned, Pace pace, OptionalLong deadline, Risk risk)
            throws IOException {
        if (!planned.isOnBothSides()) {
            return Optional.of(List.of(
                    planned.base() == null
                            ? unmeasured(planned, Verdict.ADDED, "Only the new side has it, so it was not run.")
                            : unmeasured(planned, Verdict.MISSING, "Only the base side has it.")));
        }
        for (boolean again = false; ; again = true) {
            try {
                return Optional.of(measure(planned, pace, deadline, risk));
            } catch (SideFailure failure) {
                String message = String.valueOf(failure.getMessage());
                if (failure.kind == SideFailure.Kind.OUT_OF_TIME) {
                    return Optional.empty();
                }
                if (again || !Reasons.isAKill(message) || interruption.wasTheCause()) {
                    return Optional.of(List.of(unmeasured(planned, Verdict.MISSING, message)));
                }
            }
        }
    }

    /** The same verdicts, with the causes of a regression in time and of one in allocation. A group is profiled once. */
    List<CaseVerdict> explain(
            Pairing.Planned planned, List<CaseVerdict> verdicts, Pace pace, Risk risk, Runnable beforeProfiling)
            throws IOException {
        List<CaseVerdict> explained = new ArrayList<>();
        boolean timeIsExplained = false;
        for (CaseVerdict one : verdicts) {
            boolean allocation = one.id().equals(Aspect.ALLOCATION.of(planned.id()));
            if (one.verdict() != Verdict.REGRESSED || interruption.isRequested()) {
                explained.add(one);
            } else if (allocation || (!one.pairs().isEmpty() && !timeIsExplained)) {
                timeIsExplained |= !allocation;
                beforeProfiling.run();
                explained.add(explain(
                        lockstep(planned, pace, risk),
                        one,
                        allocation,
                        verdicts.get(0).pairs()));
            } else {
                explained.add(
                        one.withNotes(
                                List.of(
                                        "It was not profiled: --explain covers a benchmark's or a whole group's mean time, and allocation.")));
            }
        }
        return explained;
    }

    private CaseVerdict explain(
            LockstepCase profiled, CaseVerdict verdict, boolean allocation, List<CaseVerdict.Pair> judged)
            throws IOException {
        double warmUp = judged.get(judged.size() - 1).baseFork().warmUpSeconds();
        try (Scratch files = new Scratch()) {
            Inquiry inquiry = new Inquiry(verdict, allocation, files.path());
            try {
                return attempt(
                        OptionalLong.empty(),
                        (base, next) ->
                                profiled.explain(base, next, inquiry, Duration.ofMillis((long) (1e3 * warmUp))));
            } catch (SideFailure | IOException failure) {
                return inquiry.failed(Reasons.tidy(String.valueOf(failure.getMessage())));
            }
        }
    }

    CaseVerdict unmeasured(Pairing.Planned planned, Verdict verdict, String why) {
        return CaseVerdict.of(planned.id(), verdict, Estimate.NONE, threshold(planned), List.of(why));
    }

    private List<CaseVerdict> measure(Pairing.Planned planned, Pace pace, OptionalLong deadline, Risk risk)
            throws SideFailure, IOException {
        Pace each = judgesTails(planned) && pace.maxTime() != null
                ? pace.within(pace.limit().dividedBy(2))
                : pace;
        List<CaseVerdict> verdicts = new ArrayList<>(attempt(deadline, lockstep(planned, each, risk)::measure));
        verdicts.replaceAll(one -> overhead(planned).isPresent()
                        && one.verdict() == Verdict.REGRESSED
                        && !one.pairs().isEmpty()
                ? one.withBrokenBudgets(List.of("The overhead is over its budget, which is the threshold shown."))
                : one);
        try {
            if (judgesTails(planned)) {
                LockstepCase tails = lockstep(planned, each, risk);
                verdicts.addAll(attempt(deadline, tails::measureSamples));
                verdicts.set(0, verdicts.get(0).withNotes(tails.remarks(aspect -> aspect.percent() > 0)));
            } else if (planned.id().mode().equals("sample") && !verdicts.get(0).fails()) {
                LockstepCase tails = lockstep(
                        planned,
                        pace.within(ObjectUtils.min(
                                TIME_FOR_A_LOOK_AT_TAILS, pace.limit().dividedBy(4))),
                        risk);
                attempt(deadline, (base, next) -> tails.glance(base, next, true));
                verdicts.set(0, verdicts.get(0).withNotes(tails.remarks(aspect -> aspect.percent() > 0)));
            }
        } catch (SideFailure failure) {
            // A look that nobody asked for takes nothing from the verdict.
            if (judgesTails(planned) && failure.kind != SideFailure.Kind.OUT_OF_TIME) {
                throw failure;
            }
            thresholds(planned).forEach((aspect, own) -> {
                if (aspect.percent() > 0) {
                    verdicts.add(CaseVerdict.of(
                            aspect.of(planned.id()),
                            Verdict.INCONCLUSIVE,
                            Estimate.NONE,
                            own,
                            List.of(Lockstep.OUT_OF_TIME)));
                }
            });
        }
        return verdicts;
    }

    private <T> T attempt(OptionalLong deadline, Attempt<T> attempt) throws SideFailure, IOException {
        lists();
        hosts.forEach(host -> host.stopAt(deadline));
        try {
            return attempt.on(hosts.get(0), hosts.get(1));
        } catch (SideFailure failure) {
            // The other side is waiting for a turn, and this one is in an unknown state.
            close();
            throw failure;
        }
    }

    private LockstepCase lockstep(Pairing.Planned planned, Pace pace, Risk risk) {
        return new LockstepCase(planned, pace, threshold(planned), thresholds(planned), risk, machine);
    }

    private boolean judgesTails(Pairing.Planned planned) {
        return thresholds(planned).keySet().stream().anyMatch(aspect -> aspect.percent() > 0);
    }

    private Map<Aspect, Double> thresholds(Pairing.Planned planned) {
        Map<Aspect, Double> own = new EnumMap<>(Aspect.class);
        aspects.stream()
                .filter(aspect -> aspect.percent() == 0 || planned.id().mode().equals("sample"))
                .forEach(aspect -> own.put(
                        aspect, policy.thresholdFor(aspect.of(planned.id()), policy.thresholdFor(planned.id()))));
        return own;
    }

    private double threshold(Pairing.Planned planned) {
        return overhead(planned).orElseGet(() -> policy.thresholdFor(planned.id()));
    }

    private Optional<Double> overhead(Pairing.Planned planned) {
        return planned.base() == null || planned.next() == null
                ? Optional.empty()
                : policy.overheadFor(planned.base(), planned.next());
    }

    private static double growth(double base, double next, double threshold) {
        return Math.log(next / base) / Math.log1p(Math.max(0.01, threshold));
    }

    @Override
    public void close() {
        hosts.forEach(Player::close);
        hosts.clear();
    }
}
