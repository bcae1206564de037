package dev.tensormark.lockstep;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.tensormark.build.Side;
import dev.tensormark.fork.Interruption;
import dev.tensormark.fork.JmhLock;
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
import java.util.function.LongSupplier;
import org.apache.commons.lang3.StringUtils;
import org.apiguardian.api.API;

/** Compares two sides case by case, with forks that take turns so that both meet the same machine. */
@API(status = INTERNAL)
public final class Lockstep implements AutoCloseable {
    private final AbRequest request;
    private final Profile profile;
    private final Starter starter;
    private final LongSupplier clock;
    private final Interruption interruption;
    private final Consumer<String> progress;
    private final List<Player> hosts = new ArrayList<>();

    interface Starter {
        Player start(String role, Side side) throws IOException;
    }

    /** Checks as much of the request as it can without the sides, which may take minutes to build. */
    public Lockstep(AbRequest request, Scratch scratch, Interruption interruption, Consumer<String> progress) {
        this(
                request,
                (role, side) ->
                        new SideProcess(role, side, scratch, request.pace().patience()),
                System::nanoTime,
                interruption,
                progress);
    }

    Lockstep(
            AbRequest request,
            Starter starter,
            LongSupplier clock,
            Interruption interruption,
            Consumer<String> progress) {
        this.request = request;
        this.starter = starter;
        this.clock = clock;
        this.interruption = interruption;
        this.progress = progress;
        profile = request.profile() == null ? Profile.NONE : ProfileReader.read(request.profile());
        request.varied();
        request.selection().overrides();
    }

    /** The verdicts, or nothing after an interruption. */
    public Optional<Verdicts> compare(Side base, Side next) throws IOException {
        JmhLock lock = new JmhLock();
        try (lock) {
            return compareUnlocked(base, next);
        }
    }

    Optional<Verdicts> compareUnlocked(Side base, Side next) throws IOException {
        List<List<Listed>> lists = startHosts(base, next);
        Pairing pairing = new Pairing(request, profile);
        List<Pairing.Planned> suite = pairing.plan(lists.get(0), lists.get(1));
        List<CaseId> ids = suite.stream().map(Pairing.Planned::id).toList();
        Policy policy = new Policy(request.threshold(), profile.gate());
        // The whole suite shares the risk, however it is sharded.
        Risk risk = Risk.ofOneCaseIn(
                (int) suite.stream().filter(Pairing.Planned::isOnBothSides).count());

        Function<CaseId, String> labels = CaseId.labels(ids);
        List<Pairing.Planned> share = request.selection().shareOf(suite);
        List<CaseVerdict> cases = new ArrayList<>();
        for (Pairing.Planned planned : share) {
            Duration left = request.pace().maxTime().multipliedBy(share.size() - cases.size());
            progress.accept("[" + (cases.size() + 1) + "/" + share.size() + ", at most " + Quantities.format(left)
                    + " left] " + labels.apply(planned.id()));
            if (hosts.isEmpty()) {
                startHosts(base, next);
            }
            CaseVerdict verdict = judge(planned, policy, risk);
            if (hosts.isEmpty() ? interruption.wasTheCause() : interruption.isRequested()) {
                return Optional.empty();
            }
            progress.accept("    " + verdict.verdict());
            cases.add(verdict);
        }
        List<String> warnings = new ArrayList<>(pairing.warnings());
        warnings.addAll(policy.idleRules(ids));
        if (profile.gate().stream().anyMatch(rule -> !rule.ceilings().isEmpty())) {
            warnings.add("ab judges changes only. The profile's budgets are checked by run and by compare.");
        }
        List<Map<String, String>> varied = request.varied();
        return Optional.of(new Verdicts(
                Verdicts.FORMAT_VERSION,
                "ab",
                name(base, varied.get(0)),
                name(next, varied.get(1)),
                request.selection().shard(),
                warnings,
                cases));
    }

    private CaseVerdict judge(Pairing.Planned planned, Policy policy, Risk risk) throws IOException {
        Optional<Double> overhead = planned.base() == null || planned.next() == null
                ? Optional.empty()
                : policy.overheadFor(planned.base(), planned.next());
        CaseVerdict verdict = judge(planned, overhead.orElse(policy.thresholdFor(planned.id())), risk);
        return overhead.isPresent() && verdict.verdict() == Verdict.REGRESSED
                ? verdict.withBrokenBudgets(List.of("The overhead is over its budget, which is the threshold shown."))
                : verdict;
    }

    private CaseVerdict judge(Pairing.Planned planned, double threshold, Risk risk) throws IOException {
        if (!planned.isOnBothSides()) {
            boolean added = planned.base() == null;
            String note = added ? "Only the new side has it, so it was not run." : "Only the base side has it.";
            return CaseVerdict.of(
                    planned.id(), added ? Verdict.ADDED : Verdict.MISSING, Estimate.NONE, threshold, List.of(note));
        }
        try {
            return new LockstepCase(planned, request.pace(), threshold, risk, clock)
                    .measure(hosts.get(0), hosts.get(1));
        } catch (SideFailure failure) {
            // The other side is waiting for a turn, and this one is in an unknown state. The next case gets new hosts.
            close();
            return CaseVerdict.of(
                    planned.id(),
                    Verdict.MISSING,
                    Estimate.NONE,
                    threshold,
                    List.of(String.valueOf(failure.getMessage())));
        }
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
