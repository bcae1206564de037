package dev.tensormark.gate.bisect;

import static java.util.Objects.requireNonNull;

import dev.tensormark.project.Commit;
import dev.tensormark.result.CaseVerdict;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Narrows a change that is known to lie between two commits. The same steps always lead it the same way. */
public final class Search {
    /** One step that has this share of the whole change is its cause. */
    private static final double NEARLY_ALL = 0.7;

    private static final int SECOND_TRIES = 2;

    private final Scale scale;
    private final double whole;
    private final double threshold;

    interface Scale {
        /** The threshold is the ratio between the two sides that is in question, less one, in the direction of the change. */
        Step compare(Step.Purpose purpose, Commit earlier, Commit later, double threshold);
    }

    /**
     * Where the change lies.
     *
     * @param commits those that may hold it, which are one if it is found
     * @param measured the last of them against the commit before the first
     */
    public record Finding(Kind kind, List<Commit> commits, Step measured) {}

    public enum Kind {
        COMMIT,
        UNTESTABLE,
        SEVERAL_STEPS,
        UNCONFIRMED,
        NO_CHANGE
    }

    /** The ratio is that between the ends, and the threshold the smallest change that counts. */
    Search(Scale scale, double ratio, double threshold) {
        this.scale = scale;
        whole = Math.log(ratio);
        this.threshold = Math.min(threshold, Math.expm1(Math.abs(whole) / 2));
    }

    /** For a case that hangs or throws from some commit on, which is a change without bound. */
    static Search forABreak(Scale scale) {
        return new Search(scale, Double.POSITIVE_INFINITY, 0);
    }

    /** The line runs from the good commit to the bad one. */
    Finding along(List<Commit> line) {
        return new Line(line).find();
    }

    /** The same within the branch that a merge brought in, if one of them has the change by itself. */
    Finding intoMerges(Finding found, Function<Commit, List<List<Commit>>> mergedLines) {
        for (List<Commit> branch :
                found.kind == Kind.COMMIT ? mergedLines.apply(found.commits.get(0)) : List.<List<Commit>>of()) {
            Step ends = scale.compare(Step.Purpose.ENDS, branch.get(0), branch.get(branch.size() - 1), threshold);
            if (confirms(ends) && share(ends) >= NEARLY_ALL) {
                return intoMerges(along(branch), mergedLines);
            }
        }
        return found;
    }

    private boolean confirms(Step step) {
        return Double.isInfinite(whole)
                ? step.isABreak()
                : step.shows(whole > 0 ? CaseVerdict.Verdict.REGRESSED : CaseVerdict.Verdict.IMPROVED);
    }

    private double share(Step step) {
        if (Double.isInfinite(whole) && step.verdict() != null) {
            return step.isABreak() ? 1 : 0;
        }
        return Math.log(step.ratio()) / whole;
    }

    private final class Line {
        private final List<Commit> commits;

        /** How much of the change each measured commit has: about 0 at the good end, and 1 at the bad. */
        private final NavigableMap<Integer, Double> shares = new TreeMap<>();

        private final Set<Integer> untestable = new HashSet<>();

        Line(List<Commit> commits) {
            this.commits = commits;
        }

        Finding find() {
            for (int tries = 0; ; tries++) {
                shares.putAll(Map.of(0, 0.0, commits.size() - 1, 1.0));
                int bad = firstPast(0.5);
                int good = requireNonNull(shares.lowerKey(bad));
                Finding near = between(
                        good,
                        bad,
                        bad - good == 1
                                        && commits.get(bad)
                                                .parents()
                                                .contains(commits.get(good).id())
                                ? Kind.COMMIT
                                : Kind.UNTESTABLE);
                boolean isAll = share(near.measured) >= NEARLY_ALL || commits.size() == 2;
                if (near.kind != Kind.UNCONFIRMED && isAll) {
                    return near;
                }
                // Two neighbours that seemed far apart are not, so one of them was misjudged.
                if (tries < SECOND_TRIES
                        && requireNonNull(shares.get(bad)) - requireNonNull(shares.get(good)) >= NEARLY_ALL) {
                    shares.keySet().removeAll(List.of(good, bad));
                } else {
                    int from = requireNonNull(shares.lowerKey(firstPast(0.25)));
                    int to = firstPast(0.75);
                    return from == good && to == bad ? near : between(from, to, Kind.SEVERAL_STEPS);
                }
            }
        }

        private Finding between(int good, int bad, Kind kind) {
            Step step = scale.compare(Step.Purpose.CONFIRMATION, commits.get(good), commits.get(bad), threshold);
            return new Finding(confirms(step) ? kind : Kind.UNCONFIRMED, commits.subList(good + 1, bad + 1), step);
        }

        /** The first commit with over this share of the change, once all between it and the last measured one are untestable. */
        private int firstPast(double share) {
            while (true) {
                int bad = shares.entrySet().stream()
                        .filter(one -> one.getValue() > share)
                        .findFirst()
                        .orElseThrow()
                        .getKey();
                int good = requireNonNull(shares.lowerKey(bad));
                Optional<Integer> middle = IntStream.range(good + 1, bad)
                        .boxed()
                        .filter(i -> !untestable.contains(i))
                        .min(Comparator.comparingInt(i -> Math.abs(2 * i - good - bad)));
                if (middle.isEmpty()) {
                    return bad;
                }
                Step step = scale.compare(
                        Step.Purpose.SEARCH,
                        commits.get(0),
                        commits.get(middle.get()),
                        Math.expm1(share * Math.abs(whole)));
                if (Double.isNaN(share(step))) {
                    untestable.add(middle.get());
                } else {
                    shares.put(middle.get(), share(step));
                }
            }
        }
    }
}
