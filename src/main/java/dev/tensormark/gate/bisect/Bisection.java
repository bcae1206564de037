package dev.tensormark.gate.bisect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.FullDiskException;
import dev.tensormark.common.Interruption;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.UserPaths;
import dev.tensormark.gate.ab.AbComparison;
import dev.tensormark.measure.JmhLock;
import dev.tensormark.project.Commit;
import dev.tensormark.project.Modules;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.Changes;
import dev.tensormark.result.Verdicts;
import dev.tensormark.stats.Risk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds and compares the commits that a search asks for. */
public final class Bisection {
    /** A step may be hasty, since the confirmation catches a wrong turn. */
    private static final Risk OF_A_STEP = new Risk(0.2);

    private final Request request;
    private final AbComparison lockstep;
    private final Builder builder;
    private final Interruption interruption;
    private final Consumer<String> progress;
    private final Map<Commit, Modules> built = new HashMap<>();

    /**
     * What the user asks for.
     *
     * @param line from the good commit to the bad one
     * @param options in words, to tell this search from others
     * @param afresh whether to forget an unfinished search
     */
    public record Request(List<Commit> line, boolean intoMerges, boolean explain, String options, boolean afresh) {}

    /** What the search found, and the steps that it took. */
    public record Answer(Search.Finding found, List<Step> steps) {}

    public interface Builder {
        /** Throws {@link BadInputException} for a commit that does not build. With {@code afresh}, no earlier build is used. */
        Modules build(Commit commit, boolean afresh) throws IOException;
    }

    public Bisection(
            Request request,
            AbComparison lockstep,
            Builder builder,
            Interruption interruption,
            Consumer<String> progress) {
        this.request = request;
        this.lockstep = lockstep;
        this.builder = builder;
        this.interruption = interruption;
        this.progress = progress;
    }

    /** Nothing after an interruption. */
    public Optional<Answer> run() throws IOException {
        Commit good = request.line.get(0);
        Commit bad = request.line.get(request.line.size() - 1);
        Journal journal = new Journal(
                UserPaths.cacheFolder(), String.join("\n", good.id(), bad.id(), request.options), request.afresh);
        if (!journal.steps().isEmpty()) {
            progress.accept(
                    "Going on after step " + journal.steps().size() + " of an earlier search. --restart begins anew.");
        }
        JmhLock lock = new JmhLock();
        try (lock) {
            Step ends = journal.step(() -> ends(good, bad), progress);
            CaseVerdict changed = requireNonNull(ends.verdict());
            Search.Finding found = new Search.Finding(Search.Kind.NO_CHANGE, List.of(), ends);
            if (ends.shows(Verdict.REGRESSED) || ends.shows(Verdict.IMPROVED) || ends.isABreak()) {
                Search.Scale scale = (purpose, earlier, later, threshold) -> journal.step(
                        () -> untimed(purpose, ends, earlier, later, journal.steps())
                                .orElseGet(() -> step(purpose, ends, earlier, later, threshold)),
                        progress);
                Search search = ends.isABreak()
                        ? Search.forABreak(scale)
                        : new Search(scale, ends.ratio(), changed.threshold());
                found = search.along(request.line);
                found = request.intoMerges ? search.intoMerges(found, Commit::mergedLines) : found;
            }
            journal.discard();
            return Optional.of(new Answer(found, journal.steps()));
        } catch (CancellationException e) {
            return Optional.empty();
        }
    }

    /** Of several cases, the search follows the one that grew most, or else one that broke, or else the one that shrank most. */
    private Step ends(Commit good, Commit bad) {
        progress.accept("Comparing the good and the bad commit: " + good + " and " + bad);
        try {
            Verdicts all = lockstep.compareUnlocked(side(good), side(bad), soFar -> {})
                    .orElseThrow(CancellationException::new);
            List<String> warnings = Stream.concat(all.warnings().stream(), all.unchecked().all().stream())
                    .toList();
            warnings.forEach(warning -> progress.accept("Warning: " + warning));
            Optional<CaseVerdict> broken =
                    all.count(Verdict.REGRESSED) > 0 ? Optional.empty() : firstBroken(all, good, bad);
            if (broken.isPresent()) {
                return new Step(Step.Purpose.ENDS, good, bad, broken.get(), Step.BROKE);
            }
            List<Verdict> order = List.of(
                    Verdict.REGRESSED,
                    Verdict.IMPROVED,
                    Verdict.INCONCLUSIVE,
                    Verdict.MISSING,
                    Verdict.UNCHANGED,
                    Verdict.ADDED);
            CaseVerdict most = all.cases().stream()
                    .min(Comparator.comparing((CaseVerdict one) -> order.indexOf(one.verdict()))
                            .thenComparingDouble(one -> -Math.abs(
                                    Math.log(requireNonNullElse(one.estimate().ratio(), 1.0)))))
                    .orElseThrow(
                            () -> new BadInputException(
                                    "No case runs anything that changed between the good and the bad commit. Leave out --only-changed."));
            long others = all.count(Verdict.REGRESSED) - 1;
            List<String> notes = new ArrayList<>(most.notes());
            warnings.forEach(warning -> notes.add("Warning: " + warning));
            if (others > 0) {
                notes.add(
                        others
                                + " more regressed between the good and the bad commit, perhaps through other commits. Bisect each by its name.");
            }
            return new Step(
                    Step.Purpose.ENDS,
                    good,
                    bad,
                    CaseVerdict.of(most.id(), most.verdict(), most.estimate(), most.threshold(), notes),
                    null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Optional<CaseVerdict> firstBroken(Verdicts all, Commit good, Commit bad) throws IOException {
        for (CaseVerdict one : all.cases()) {
            try {
                if (one.verdict() == Verdict.MISSING
                        && failure(one, bad).isPresent()
                        && failure(one, good).isEmpty()) {
                    return Optional.of(one);
                }
            } catch (BadInputException oneEndLacksIt) {
                rethrowUnlessOfACommit(oneEndLacksIt);
            }
        }
        return Optional.empty();
    }

    /**
     * A step of the search that needs no timing, since the case runs the same code in this commit as in one whose cost is known.
     * A confirmation that led to more steps has put the costs before it in doubt.
     */
    private Optional<Step> untimed(Step.Purpose purpose, Step ends, Commit earlier, Commit later, List<Step> steps) {
        if (purpose != Step.Purpose.SEARCH || ends.isABreak() || !lockstep.leavesOutUnaffected()) {
            return Optional.empty();
        }
        CaseVerdict changed = requireNonNull(ends.verdict());
        Map<Commit, CaseVerdict.Estimate> known = new LinkedHashMap<>();
        for (Step step : steps) {
            if (step.purpose() == Step.Purpose.CONFIRMATION) {
                known.clear();
            } else if (step.against().equals(earlier) && step.verdict() != null && !Double.isNaN(step.ratio())) {
                known.put(step.commit(), step.verdict().estimate());
            }
        }
        known.put(earlier, new CaseVerdict.Estimate(1.0, null, null, null, null, null, null));
        try {
            for (Map.Entry<Commit, CaseVerdict.Estimate> other : known.entrySet()) {
                if (lockstep.isUnaffected(changed.id(), side(other.getKey()), side(later))) {
                    String basis = "the same code as " + other.getKey().brief();
                    progress.accept("Skipping " + later + ": the case runs " + basis + ".");
                    CaseVerdict.Estimate cost = other.getValue();
                    return Optional.of(new Step(
                            purpose,
                            earlier,
                            later,
                            CaseVerdict.of(
                                    changed.id(),
                                    Verdict.INCONCLUSIVE,
                                    new CaseVerdict.Estimate(
                                            cost.ratio(), cost.low(), cost.high(), null, null, null, basis),
                                    changed.threshold(),
                                    List.of()),
                            null));
                }
            }
        } catch (BadInputException | UnavailableException theStepReportsIt) {
            rethrowUnlessOfACommit(theStepReportsIt);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Optional.empty();
    }

    /** A commit is stepped over only if it goes wrong twice, and the good end goes right in between. */
    private Step step(Step.Purpose purpose, Step ends, Commit earlier, Commit later, double threshold) {
        progress.accept((purpose == Step.Purpose.CONFIRMATION ? "Confirming " : "Trying ") + later + " against "
                + earlier.brief());
        CaseVerdict changed = requireNonNull(ends.verdict());
        try {
            for (boolean again = false; ; again = true) {
                try {
                    return ends.isABreak()
                            ? tryOut(purpose, changed, earlier, later)
                            : compare(purpose, changed, earlier, later, threshold);
                } catch (BadInputException | UnavailableException e) {
                    rethrowUnlessOfACommit(e);
                    boolean builds = built.containsKey(earlier) && built.containsKey(later);
                    String why = builds ? String.valueOf(e.getMessage()) : "It does not build.";
                    if (again) {
                        progress.accept("    Stepping over it. " + why);
                        return new Step(purpose, earlier, later, null, why);
                    }
                    checkTheGoodEnd(changed, !builds);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Step compare(Step.Purpose purpose, CaseVerdict changed, Commit earlier, Commit later, double threshold)
            throws IOException {
        boolean faster = changed.verdict() == Verdict.IMPROVED;
        // The gate's question is whether the second side is the slower one.
        CaseVerdict verdict = lockstep.again(
                        changed.id(),
                        side(faster ? later : earlier),
                        side(faster ? earlier : later),
                        threshold,
                        purpose == Step.Purpose.SEARCH ? OF_A_STEP : Risk.ofOneCaseIn(1),
                        request.explain && !faster && purpose == Step.Purpose.CONFIRMATION)
                .orElseThrow(CancellationException::new);
        if (verdict.estimate().ratio() == null) {
            throw new BadInputException(String.join(" ", verdict.notes()));
        }
        verdict = faster ? turnedRound(verdict) : verdict;
        progress.accept("    " + Changes.withInterval(verdict));
        return new Step(purpose, earlier, later, verdict, null);
    }

    /** Whether the later commit fails where the earlier one still works. */
    private Step tryOut(Step.Purpose purpose, CaseVerdict broken, Commit earlier, Commit later) throws IOException {
        Optional<String> failure = failure(broken, later);
        if (failure.isPresent() && failure(broken, earlier).isPresent()) {
            throw new BadInputException("It fails, and so does " + earlier.brief() + ".");
        }
        progress.accept("    " + failure.orElse("It works."));
        return new Step(
                purpose,
                earlier,
                later,
                CaseVerdict.of(
                        broken.id(),
                        failure.isPresent() ? Verdict.MISSING : Verdict.UNCHANGED,
                        CaseVerdict.Estimate.NONE,
                        broken.threshold(),
                        failure.stream().toList()),
                failure.isPresent() ? Step.BROKE : null);
    }

    private Optional<String> failure(CaseVerdict of, Commit commit) throws IOException {
        Optional<String> failure = lockstep.failure(of.id(), side(commit));
        if (failure.isPresent() ? interruption.wasTheCause() : interruption.isRequested()) {
            throw new CancellationException();
        }
        return failure;
    }

    /** If what worked before fails now, the fault is the machine's, and no commit may be judged by it. */
    private void checkTheGoodEnd(CaseVerdict changed, boolean itsBuild) throws IOException {
        Commit good = request.line.get(0);
        progress.accept(
                "    That went wrong. Checking that " + good.brief() + " still " + (itsBuild ? "builds." : "runs."));
        Optional<String> failure = Optional.empty();
        try {
            if (itsBuild) {
                builder.build(good, true);
            } else if (lockstep.has(changed.id(), side(good))) {
                failure = failure(changed, good);
            }
        } catch (BadInputException | UnavailableException e) {
            rethrowUnlessOfACommit(e);
            failure = Optional.of(String.valueOf(e.getMessage()));
        }
        if (failure.isPresent()) {
            throw new BadInputException(
                    "The good commit " + good.brief() + " no longer " + (itsBuild ? "builds" : "runs")
                            + " here, so the fault is not in the history. Once that is mended, the same command goes on from the last finished step. "
                            + failure.get());
        }
    }

    private void rethrowUnlessOfACommit(RuntimeException failure) {
        if (interruption.wasTheCause()) {
            throw new CancellationException();
        }
        if (failure instanceof FullDiskException) {
            throw failure;
        }
    }

    private Modules side(Commit commit) throws IOException {
        if (!built.containsKey(commit)) {
            built.put(commit, builder.build(commit, false));
        }
        return requireNonNull(built.get(commit));
    }

    private static CaseVerdict turnedRound(CaseVerdict verdict) {
        CaseVerdict.Estimate was = verdict.estimate();
        return CaseVerdict.of(
                verdict.id(),
                verdict.verdict() == Verdict.REGRESSED ? Verdict.IMPROVED : Verdict.INCONCLUSIVE,
                new CaseVerdict.Estimate(
                        inverse(was.ratio()),
                        inverse(was.high()),
                        inverse(was.low()),
                        /* baseScore= */ was.newScore(),
                        /* newScore= */ was.baseScore(),
                        was.unit(),
                        was.basis()),
                verdict.threshold(),
                List.of());
    }

    private static @Nullable Double inverse(@Nullable Double ratio) {
        return ratio == null ? null : Math.min(Double.MAX_VALUE, 1 / ratio);
    }
}
