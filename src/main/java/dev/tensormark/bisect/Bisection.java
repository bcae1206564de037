package dev.tensormark.bisect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tensormark.fork.Interruption;
import dev.tensormark.fork.JmhLock;
import dev.tensormark.lockstep.Lockstep;
import dev.tensormark.project.Commit;
import dev.tensormark.project.Side;
import dev.tensormark.report.content.Changes;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.Verdicts;
import dev.tensormark.stats.Risk;
import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.UnavailableException;
import dev.tensormark.workload.UserPaths;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Builds and compares the commits that a search asks for. */
public final class Bisection {
    /** A step may be hasty, since the confirmation catches a wrong turn. */
    private static final Risk OF_A_STEP = new Risk(0.2);

    private final Request request;
    private final Lockstep lockstep;
    private final Builder builder;
    private final Interruption interruption;
    private final Consumer<String> progress;
    private final Map<Commit, Side> built = new HashMap<>();

    /**
     * What the user asks for.
     *
     * @param line from the good commit to the bad one
     * @param options in words, to tell this search from others
     * @param afresh whether to forget an unfinished search
     */
    public record Request(List<Commit> line, boolean intoMerges, boolean explain, String options, boolean afresh) {}

    public interface Builder {
        /** Throws {@link BadInputException} for a commit that does not build. */
        Side build(Commit commit) throws IOException;
    }

    public Bisection(
            Request request, Lockstep lockstep, Builder builder, Interruption interruption, Consumer<String> progress) {
        this.request = request;
        this.lockstep = lockstep;
        this.builder = builder;
        this.interruption = interruption;
        this.progress = progress;
    }

    /** Nothing after an interruption. */
    public Optional<BisectReport> run() throws IOException {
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
            if (ends.shows(Verdict.REGRESSED) || ends.shows(Verdict.IMPROVED)) {
                Search search = new Search(
                        (purpose, earlier, later, threshold) ->
                                journal.step(() -> step(purpose, changed, earlier, later, threshold), progress),
                        ends.ratio(),
                        changed.threshold());
                found = search.along(request.line);
                found = request.intoMerges ? search.intoMerges(found, Commit::mergedLines) : found;
            }
            journal.discard();
            return Optional.of(new BisectReport(found, journal.steps()));
        } catch (CancellationException e) {
            return Optional.empty();
        }
    }

    /** Of several cases, the search follows the one that grew most, or else the one that shrank most. */
    private Step ends(Commit good, Commit bad) {
        progress.accept("Comparing the ends: " + good + " and " + bad);
        try {
            Verdicts all = lockstep.compareUnlocked(side(good), side(bad), soFar -> {})
                    .orElseThrow(CancellationException::new);
            all.warnings().forEach(warning -> progress.accept("Warning: " + warning));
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
                    .orElseThrow(() -> new BadInputException(
                            "No case reaches anything that changed between the ends. Leave out --only-changed."));
            long others = all.count(Verdict.REGRESSED) - 1;
            return new Step(
                    Step.Purpose.ENDS,
                    good,
                    bad,
                    most.withNotes(
                            others > 0
                                    ? List.of(
                                            others
                                                    + " more regressed between the ends, perhaps through other commits. Bisect each by its name.")
                                    : List.of()),
                    null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Step step(Step.Purpose purpose, CaseVerdict changed, Commit earlier, Commit later, double threshold) {
        progress.accept((purpose == Step.Purpose.CONFIRMATION ? "Confirming " : "Trying ") + later + " against "
                + earlier.brief());
        boolean faster = changed.verdict() == Verdict.IMPROVED;
        try {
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
        } catch (BadInputException | UnavailableException e) {
            if (interruption.wasTheCause()) {
                throw new CancellationException();
            }
            String why = built.containsKey(earlier) && built.containsKey(later)
                    ? String.valueOf(e.getMessage())
                    : "It does not build.";
            progress.accept("    Stepping over it. " + why);
            return new Step(purpose, earlier, later, null, why);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Side side(Commit commit) throws IOException {
        if (!built.containsKey(commit)) {
            built.put(commit, builder.build(commit));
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
