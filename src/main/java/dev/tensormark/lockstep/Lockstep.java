package dev.tensormark.lockstep;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.tensormark.build.Side;
import dev.tensormark.fork.Interruption;
import dev.tensormark.fork.JmhLock;
import dev.tensormark.fork.Reasons;
import dev.tensormark.fork.Scratch;
import dev.tensormark.gate.Policy;
import dev.tensormark.plan.Listed;
import dev.tensormark.plan.Profile;
import dev.tensormark.plan.ProfileReader;
import dev.tensormark.plan.Quantities;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Estimate;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.Load;
import dev.tensormark.result.Verdicts;
import dev.tensormark.stats.Risk;
import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.UserPaths;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Compares two sides case by case, with forks that take turns so that both meet the same machine. */
@API(status = INTERNAL)
public final class Lockstep implements AutoCloseable {
    private final AbRequest request;
    private final Profile profile;
    private final Starter starter;
    private final Heat.Machine machine;
    private final Interruption interruption;
    private final Consumer<String> progress;
    private final List<Player> hosts = new ArrayList<>();

    private boolean lostAFork;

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

    Optional<Verdicts> compareUnlocked(Side base, Side next, Consumer<Verdicts> soFar) throws IOException {
        List<List<Listed>> lists = startHosts(base, next);
        Pairing pairing = new Pairing(request, profile);
        List<Pairing.Planned> suite = pairing.plan(lists.get(0), lists.get(1));
        List<CaseId> ids = suite.stream().map(Pairing.Planned::id).toList();
        Policy policy = new Policy(request.threshold(), profile.gate());
        // The whole suite shares the risk, however it is sharded.
        Risk risk = Risk.ofOneCaseIn(suite.stream()
                .filter(Pairing.Planned::isOnBothSides)
                .mapToInt(this::verdictsOf)
                .sum());
        List<String> warnings = new ArrayList<>(pairing.warnings());
        warnings.addAll(policy.idleRules(ids));
        profile.gate().stream()
                .filter(rule -> !rule.ceilings().isEmpty())
                .forEach(rule -> warnings.add("ab judges changes only, so the budgets "
                        + String.join(", ", rule.ceilings().keySet()) + " for '" + rule.include()
                        + "' were not checked. run and compare check them."));
        Function<CaseId, String> labels = CaseId.labels(ids);
        List<Pairing.Planned> share = request.selection().shareOf(suite);
        List<CaseVerdict> cases = new ArrayList<>();
        List<@Nullable Load> loads = new ArrayList<>();
        for (int done = 0; done < share.size(); done++) {
            Duration left = request.pace().limit().multipliedBy(share.size() - done);
            progress.accept("[" + (done + 1) + "/" + share.size() + ", at most " + Quantities.format(left) + " left] "
                    + labels.apply(share.get(done).id()));
            if (hosts.isEmpty()) {
                startHosts(base, next);
            }
            List<CaseVerdict> verdicts = judge(share.get(done), policy, risk);
            if (lostAFork && !interruption.wasTheCause()) {
                progress.accept("    A fork was killed from outside. Trying once more.");
                startHosts(base, next);
                verdicts = judge(share.get(done), policy, risk);
            }
            List<CaseVerdict> reached = verdicts;
            if (hosts.isEmpty() ? interruption.wasTheCause() : interruption.isRequested()) {
                return Optional.empty();
            }
            verdicts.forEach(one ->
                    progress.accept("    " + (reached.size() > 1 ? one.id().method() + " " : "") + one.verdict()));
            cases.addAll(verdicts);
            loads.add(machine.meter().take());
            if (done + 1 < share.size()) {
                Stream<CaseVerdict> waiting = share.stream()
                        .skip(done + 1)
                        .map(one -> unmeasured(
                                one,
                                Verdict.INCONCLUSIVE,
                                policy.thresholdFor(one.id()),
                                "The comparison ended before this case. Run ab again."));
                soFar.accept(verdicts(
                        base,
                        next,
                        Stream.concat(Stream.of("This comparison is unfinished."), warnings.stream())
                                .toList(),
                        Stream.concat(cases.stream(), waiting).toList()));
            }
        }
        Load.warning(loads).ifPresent(warnings::add);
        return Optional.of(verdicts(base, next, warnings, cases));
    }

    /** A group has one for each member as well. */
    private int verdictsOf(Pairing.Planned planned) {
        int members = hosts.get(1).declared(requireNonNull(planned.next())).members();
        return members > 1 ? 1 + members : 1;
    }

    private Verdicts verdicts(Side base, Side next, List<String> warnings, List<CaseVerdict> cases) {
        List<Map<String, String>> varied = request.varied();
        return new Verdicts(
                Verdicts.FORMAT_VERSION,
                "ab",
                name(base, varied.get(0)),
                name(next, varied.get(1)),
                request.selection().shard(),
                warnings,
                cases);
    }

    private List<CaseVerdict> judge(Pairing.Planned planned, Policy policy, Risk risk) throws IOException {
        lostAFork = false;
        double usual = policy.thresholdFor(planned.id());
        if (planned.base() == null) {
            return List.of(unmeasured(planned, Verdict.ADDED, usual, "Only the new side has it, so it was not run."));
        }
        if (planned.next() == null) {
            return List.of(unmeasured(planned, Verdict.MISSING, usual, "Only the base side has it."));
        }
        Optional<Double> overhead = policy.overheadFor(planned.base(), planned.next());
        double threshold = overhead.orElse(usual);
        try {
            return new LockstepCase(planned, request.pace(), threshold, risk, machine)
                    .measure(hosts.get(0), hosts.get(1)).stream()
                            .map(verdict -> overhead.isPresent() && verdict.verdict() == Verdict.REGRESSED
                                    ? verdict.withBrokenBudgets(
                                            List.of("The overhead is over its budget, which is the threshold shown."))
                                    : verdict)
                            .toList();
        } catch (SideFailure failure) {
            // The other side is waiting for a turn, and this one is in an unknown state. The next case gets new hosts.
            close();
            lostAFork = Reasons.isAKill(String.valueOf(failure.getMessage()));
            return List.of(unmeasured(planned, Verdict.MISSING, threshold, String.valueOf(failure.getMessage())));
        }
    }

    private static CaseVerdict unmeasured(Pairing.Planned planned, Verdict verdict, double threshold, String why) {
        return CaseVerdict.of(planned.id(), verdict, Estimate.NONE, threshold, List.of(why));
    }

    private List<List<Listed>> startHosts(Side base, Side next) throws IOException {
        hosts.add(starter.start("base", base));
        hosts.add(starter.start("new", next));
        try {
            return List.of(hosts.get(0).awaitList(), hosts.get(1).awaitList());
        } catch (SideFailure failure) {
            throw new BadInputException(failure.getMessage() + " Check that the jar holds JMH and runs on that JVM.");
        }
    }

    private static String name(Side side, Map<String, String> varied) {
        return varied.isEmpty()
                ? side.name()
                : Verdicts.sourceWith(UserPaths.withoutHome(StringUtils.join(varied.entrySet(), ' ')), side.name());
    }

    @Override
    public void close() {
        hosts.forEach(Player::close);
        hosts.clear();
    }
}
