package dev.tensormark.lockstep;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Interruption;
import dev.tensormark.common.Quantities;
import dev.tensormark.common.Scratch;
import dev.tensormark.gate.Aspect;
import dev.tensormark.gate.Policy;
import dev.tensormark.measure.JmhLock;
import dev.tensormark.plan.Profile;
import dev.tensormark.plan.ProfileReader;
import dev.tensormark.plan.Triage;
import dev.tensormark.project.Side;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.Load;
import dev.tensormark.result.Verdicts;
import dev.tensormark.stats.Risk;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Compares two sides case by case, with forks that take turns so that both meet the same machine. */
public final class Lockstep implements AutoCloseable {
    static final String OUT_OF_TIME =
            "The total time ran out before it was judged. Give a longer --total-time, or fewer cases.";

    private final AbRequest request;
    private final Profile profile;
    private final Starter starter;
    private final Heat.Machine machine;
    private final Interruption interruption;
    private final Consumer<String> progress;
    private @Nullable CaseJudge open;

    interface Starter {
        Player start(String role, Side side) throws IOException;
    }

    /** Checks as much of the request as it can without the sides, which may take minutes to build. */
    public Lockstep(AbRequest request, Scratch scratch, Interruption interruption, Consumer<String> progress) {
        this(
                request,
                (role, side) ->
                        new SideProcess(role, side, scratch, request.pace().patience()),
                Heat.Machine.real(),
                interruption,
                progress);
    }

    Lockstep(
            AbRequest request,
            Starter starter,
            Heat.Machine machine,
            Interruption interruption,
            Consumer<String> progress) {
        this.request = request;
        this.starter = starter;
        this.machine = machine;
        this.interruption = interruption;
        this.progress = progress;
        profile = request.profile() == null ? Profile.NONE : ProfileReader.read(request.profile());
        request.varied();
        request.selection().overrides();
    }

    /** What would be compared. */
    public Agenda agenda(Side base, Side next) throws IOException {
        return Agenda.of(request, profile, judge(base, next), base, next);
    }

    /**
     * The verdicts, or nothing after an interruption.
     *
     * @param soFar is given the verdicts after each case but the last, with the cases still to come as inconclusive
     */
    public Optional<Verdicts> compare(Side base, Side next, Consumer<Verdicts> soFar) throws IOException {
        JmhLock lock = new JmhLock();
        try (lock) {
            return compareUnlocked(base, next, soFar);
        }
    }

    /** As {@link #compare}, for a caller that holds JMH's lock. */
    public Optional<Verdicts> compareUnlocked(Side base, Side next, Consumer<Verdicts> soFar) throws IOException {
        Triage triage = request.totalTime() == null ? null : new Triage(request.totalTime(), machine.clock());
        CaseJudge judge = judge(base, next);
        Agenda agenda = Agenda.of(request, profile, judge, base, next);
        List<Pairing.Planned> share = agenda.share;
        Map<Pairing.Planned, Glance> glances = triage == null ? Map.of() : glances(agenda, judge, triage);
        // A case that is gone takes no time, and one that had no glance may be anything.
        ToDoubleFunction<Pairing.Planned> suspicion = one -> one.next() == null
                ? Double.POSITIVE_INFINITY
                : glances.containsKey(one) ? glances.get(one).suspicion() : 1;
        List<Pairing.Planned> order = triage == null
                ? share
                : share.stream()
                        .sorted(Comparator.comparingDouble(suspicion).reversed())
                        .toList();
        Map<Pairing.Planned, List<CaseVerdict>> reached = new HashMap<>();
        List<@Nullable Load> loads = new ArrayList<>();
        for (int done = 0; done < order.size(); done++) {
            Pairing.Planned one = order.get(done);

            Optional<Pace> pace = triage == null || one.next() == null
                    ? Optional.of(request.pace())
                    : triage.timeForACase(order.size() - done, !glances.isEmpty())
                            .map(request.pace()::allowing);
            if (interruption.isRequested()) {
                return Optional.empty();
            }
            if (pace.isEmpty()) {
                break;
            }
            Duration left = triage == null ? request.pace().limit().multipliedBy(order.size() - done) : triage.left();
            progress.accept("[" + (done + 1) + "/" + order.size() + ", at most " + Quantities.format(left) + " left] "
                    + agenda.label(one.id()));
            Optional<List<CaseVerdict>> verdicts = judge.judge(
                    one,
                    pace.get(),
                    triage == null ? OptionalLong.empty() : OptionalLong.of(triage.end()),
                    agenda.risk);
            if (judge.wasInterrupted()) {
                return Optional.empty();
            }
            loads.add(machine.meter().take());
            verdicts.ifPresent(found -> {
                found.forEach(verdict -> progress.accept(
                        "    " + (found.size() > 1 ? verdict.id().method() + " " : "") + verdict.verdict()));
                reached.put(
                        one,
                        found.get(0).verdict() == Verdict.MISSING
                                ? found
                                : Matchup.noted(found, agenda.pairing.contrast(one)));
            });
            if (done + 1 < order.size()) {
                soFar.accept(agenda.verdicts(
                        List.of("This comparison is unfinished."),
                        List.of(),
                        cases(
                                share,
                                reached,
                                later -> judge.unmeasured(
                                        later,
                                        Verdict.INCONCLUSIVE,
                                        "The comparison ended before this case. Run ab again."))));
            }
        }
        Function<Pairing.Planned, CaseVerdict> unreached =
                one -> undecided(judge.unmeasured(one, Verdict.INCONCLUSIVE, OUT_OF_TIME), glances.get(one));
        List<CaseVerdict> cases = cases(share, reached, unreached);
        // A shard, or what is left after --only-changed, need not have a case with each metric.
        boolean wholeSuite =
                request.selection().shard() == null && agenda.leftOut().isEmpty();
        List<String> unused = reached.isEmpty() ? List.of() : Aspect.unused(request.aspects(), cases);
        List<String> unchecked = wholeSuite ? unused : List.of();
        List<String> warnings = new ArrayList<>(wholeSuite ? List.of() : unused);
        if (reached.size() < share.size()) {
            warnings.add("The total time left " + (share.size() - reached.size()) + " of " + share.size()
                    + " cases undecided, of which "
                    + share.stream()
                            .filter(one -> !reached.containsKey(one) && !glances.containsKey(one))
                            .count() + " had not even a glance.");
        }
        Load.warning(loads).ifPresent(warnings::add);
        for (Pairing.Planned one : request.explain() ? order : List.<Pairing.Planned>of()) {
            List<CaseVerdict> found = reached.getOrDefault(one, List.of());
            if (found.stream().anyMatch(verdict -> verdict.verdict() == Verdict.REGRESSED)) {
                soFar.accept(agenda.verdicts(warnings, unchecked, cases(share, reached, unreached)));
                Runnable announce = () -> progress.accept("Profiling " + agenda.label(one.id()));
                reached.put(one, judge.explain(one, found, request.pace(), agenda.risk, announce));
                if (judge.wasInterrupted()) {
                    return Optional.empty();
                }
            }
        }
        return Optional.of(agenda.verdicts(warnings, unchecked, cases(share, reached, unreached)));
    }

    /**
     * One verdict of an earlier comparison for two other sides, at a threshold and a risk of the caller's, who holds
     * JMH's lock. Nothing after an interruption.
     *
     * @throws BadInputException if a side cannot start, or they have no case in common
     */
    public Optional<CaseVerdict> again(
            CaseId verdict, Side base, Side next, double threshold, Risk risk, boolean explain) throws IOException {
        try (CaseJudge judge = judge(base, next, new Policy(threshold, List.of()))) {
            Pairing.Planned planned = find(verdict, judge, base, next);
            List<CaseVerdict> found = judge.judge(planned, request.pace(), OptionalLong.empty(), risk)
                    .orElseThrow();
            String why = String.join(" ", found.get(0).notes());
            found = explain ? judge.explain(planned, found, request.pace(), risk, () -> {}) : found;
            return judge.wasInterrupted()
                    ? Optional.empty()
                    : found.stream()
                            .filter(one -> one.id().benchmark().equals(verdict.benchmark()))
                            .findFirst()
                            .or(() -> Optional.of(judge.unmeasured(planned, Verdict.MISSING, why)))
                            .map(one -> one.named(verdict));
        }
    }

    /**
     * How a side fails on the case of an earlier verdict, or nothing if it works. The caller holds JMH's lock.
     *
     * @throws BadInputException if the side cannot start, or lacks the case
     */
    public Optional<String> failure(CaseId verdict, Side side) throws IOException {
        try (CaseJudge judge = judge(side, side)) {
            return judge.failure(find(verdict, judge, side, side), request.pace());
        }
    }

    /** Whether the side lists the benchmark of an earlier verdict. */
    public boolean has(CaseId verdict, Side side) throws IOException {
        try (CaseJudge judge = judge(side, side)) {
            return judge.lists.get(0).stream()
                    .anyMatch(one -> one.benchmark().equals(StringUtils.substringBefore(verdict.benchmark(), ':')));
        }
    }

    private Pairing.Planned find(CaseId verdict, CaseJudge judge, Side base, Side next) {
        CaseId whole = new CaseId(
                StringUtils.substringBefore(verdict.benchmark(), ':'),
                verdict.mode(),
                verdict.threads(),
                verdict.params());
        List<Pairing.Planned> all = new Pairing(request, profile).plan(judge.lists, base, next);
        // The verdict has its secrets masked.
        UnaryOperator<CaseId> masked =
                CaseId.masking(all.stream().map(Pairing.Planned::id).toList());
        return all.stream()
                // Parameters come and go in a history.
                .filter(one -> one.next() != null
                        && one.id().benchmark().equals(whole.benchmark())
                        && one.id().mode().equals(whole.mode())
                        && masked.apply(one.id()).params().entrySet().stream()
                                .allMatch(param -> param.getValue()
                                        .equals(whole.params().getOrDefault(param.getKey(), param.getValue()))))
                .findFirst()
                .orElseThrow(() -> new BadInputException("It lacks " + whole.shortName() + "."));
    }

    private Map<Pairing.Planned, Glance> glances(Agenda agenda, CaseJudge judge, Triage triage) throws IOException {
        List<Pairing.Planned> cases =
                agenda.share.stream().filter(Pairing.Planned::isOnBothSides).toList();
        Map<Pairing.Planned, Glance> glances = new HashMap<>();
        int count = triage.needsGlances(cases.size()) ? cases.size() : 0;
        for (int done = 0; done < count && !interruption.isRequested(); done++) {
            Optional<Duration> time = triage.timeForAGlance(count - done);
            if (time.isEmpty()) {
                break;
            }
            Pairing.Planned one = cases.get(done);
            progress.accept("[glance " + (done + 1) + "/" + count + ", " + Quantities.format(triage.left()) + " left] "
                    + agenda.label(one.id()));
            // A warm-up that the user fixed is for the verdicts.
            judge.glance(one, new Pace(time.get(), null), triage.endOfAGlance(time.get()), agenda.risk)
                    .ifPresent(glance -> glances.put(one, glance));
        }
        machine.meter().take();
        return glances;
    }

    private static CaseVerdict undecided(CaseVerdict blank, @Nullable Glance glance) {
        return glance == null
                ? blank
                : CaseVerdict.of(blank.id(), blank.verdict(), glance.estimate(), blank.threshold(), blank.notes())
                        .withNotes(
                                glance.estimate().ratio() == null
                                        ? List.of()
                                        : List.of("The change shown is from one short pair."))
                        .withNotes(glance.remarks());
    }

    private static List<CaseVerdict> cases(
            List<Pairing.Planned> all,
            Map<Pairing.Planned, List<CaseVerdict>> reached,
            Function<Pairing.Planned, CaseVerdict> otherwise) {
        return all.stream()
                .flatMap(one -> reached.containsKey(one) ? reached.get(one).stream() : Stream.of(otherwise.apply(one)))
                .toList();
    }

    private CaseJudge judge(Side base, Side next) throws IOException {
        return judge(base, next, new Policy(request.threshold(), profile.gate()));
    }

    private CaseJudge judge(Side base, Side next, Policy policy) throws IOException {
        close();
        open = new CaseJudge(starter, base, next, machine, interruption, policy, request.aspects());
        return open;
    }

    @Override
    public void close() {
        if (open != null) {
            open.close();
            open = null;
        }
    }
}
