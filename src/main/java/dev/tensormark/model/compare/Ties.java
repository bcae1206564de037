package dev.tensormark.model.compare;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Shape;
import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.graph.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * One call's choices of a TopK, ArgMax or ArgMin, and the outputs that have a row for each choice. Engines take tied scores in any
 * order, so this finds which of the reference's choices each of the model's rows is, and how far apart the two scores are.
 */
final class Ties {
    /** Matching takes the square of this. Beyond it, rows are compared where they stand. */
    private static final int MOST_MOVED_ROWS = 2000;

    /** Two rows that are further apart than this share are not the same row in another place. */
    private static final double MOST_FOR_A_MATCH = 0.25;

    private final Tensor scores;
    private final Tensor indices;
    private final List<Rows> outputs;

    /** The lists of scores to choose from, and the same lists as rows of what was chosen. */
    private final Vectors candidates;

    private final Vectors chosen;

    /** For each of the model's rows, the reference's row that is most like it. */
    private final int[] match;

    /** For each of the model's rows, the reference's score of its match. */
    private final double[] matchedScore;

    /** For a row that may be a choice that the reference left out, the nearest such score; NaN for the other rows. */
    private final double[] unseenScore;

    /** The reference's scores of what it chose, and of what the model chose in the same places. */
    record Gaps(Tensor ofTheReference, Tensor ofTheModel) {
        Gaps(Shape shape) {
            this(Tensor.allocate(ElementType.FLOAT64, shape), Tensor.allocate(ElementType.FLOAT64, shape));
        }
    }

    /** An output with the reference's rows in the model's order. */
    record Aligned(Pair pair, Gaps gaps) {}

    /** @param ranked the outputs for which {@link #hasARowForEach} holds */
    Ties(Tensor scores, Tensor indices, int axis, Collection<Pair> ranked) {
        this.scores = scores;
        this.indices = indices;
        candidates = Vectors.along(
                scores.shape(), Math.floorMod(axis, scores.shape().sizes().size()));
        chosen = new Vectors(candidates.count(), indices.size() / candidates.count(), candidates.step());
        outputs = ranked.stream().map(pair -> new Rows(pair, indices)).toList();
        match = IntStream.range(0, indices.size()).toArray();
        matchedScore = IntStream.of(match).mapToDouble(this::scoreOf).toArray();
        unseenScore = IntStream.of(match).mapToDouble(row -> Double.NaN).toArray();
        for (int list = 0; list < chosen.count(); list++) {
            int first = chosen.at(list, 0);
            int[] rows = IntStream.range(0, chosen.length())
                    .map(rank -> first + rank * chosen.step())
                    .toArray();
            if (IntStream.of(rows).anyMatch(row -> distance(row, row, 0) > 0)) {
                outputs.stream()
                        .filter(Rows::holdsTheIndices)
                        .findFirst()
                        .ifPresentOrElse(
                                output ->
                                        matchByIndex(rows, output.pair.actual().tensor()),
                                () -> matchByValues(rows));
            }
        }
    }

    /** Whether the output's first axes are those of the indices. */
    static boolean hasARowForEach(Tensor indices, Pair output) {
        if (!output.isAlike() || output.expected().tensor().size() == 0) {
            return false;
        }
        List<Long> own = Pair.squeezed(output.expected().tensor());
        List<Long> first = Pair.squeezed(indices);
        return own.size() >= first.size() && own.subList(0, first.size()).equals(first);
    }

    /** The model's own indices say which candidates it chose. One that is no candidate, or comes twice, is no swap. */
    private void matchByIndex(int[] rows, Tensor ofTheModel) {
        if (IntStream.of(rows)
                        .mapToDouble(ofTheModel::get)
                        .filter(index -> index >= 0 && index < candidates.length() && index == Math.rint(index))
                        .distinct()
                        .count()
                < rows.length) {
            return;
        }
        Map<Long, Integer> rowByIndex =
                IntStream.of(rows).boxed().collect(Collectors.toMap(indices::label, row -> row));
        for (int row : rows) {
            long index = ofTheModel.label(row);
            match[row] = rowByIndex.getOrDefault(index, row);
            matchedScore[row] = score(row, index);
            unseenScore[row] = rowByIndex.containsKey(index) ? Double.NaN : matchedScore[row];
        }
    }

    /** Takes the closest pairs of rows first, where a pair is as far apart as the larger of its values' and its scores' difference. */
    private void matchByValues(int[] rows) {
        record Match(int row, int ofTheReference, double cost) {}
        int[] moved =
                IntStream.of(rows).filter(row -> distance(row, row, 0) > 0).toArray();
        if (moved.length > MOST_MOVED_ROWS) {
            return;
        }
        List<Match> matches = new ArrayList<>();
        for (int row : moved) {
            double inPlace = Math.min(MOST_FOR_A_MATCH, distance(row, row, MOST_FOR_A_MATCH));
            for (int other : moved) {
                double gap = gap(row, scoreOf(other));
                double cost = gap > inPlace ? gap : Math.max(gap, distance(row, other, inPlace));
                if (cost <= inPlace) {
                    matches.add(new Match(row, other, cost));
                }
            }
        }
        matches.sort(Comparator.comparingDouble(Match::cost));
        Set<Integer> open = IntStream.of(moved).boxed().collect(Collectors.toCollection(TreeSet::new));
        TreeSet<Integer> free = new TreeSet<>(open);
        for (Match found : matches) {
            if (open.contains(found.row) && free.remove(found.ofTheReference)) {
                open.remove(found.row);
                match[found.row] = found.ofTheReference;
            }
        }
        // A row without a match stays in its place, unless another has taken that.
        open.removeIf(free::remove);
        open.forEach(row -> match[row] = requireNonNull(free.pollFirst()));
        Set<Long> taken = IntStream.of(rows).mapToObj(indices::label).collect(Collectors.toSet());
        // Whatever the order, the nearest candidate that was left out is the one next to the last that was taken.
        int last = rows[rows.length - 1];
        Optional<Double> runnerUp = LongStream.range(0, candidates.length())
                .filter(index -> !taken.contains(index))
                .mapToObj(index -> score(last, index))
                .min(Comparator.comparingDouble(score -> gap(last, score)));
        for (int row : moved) {
            matchedScore[row] = scoreOf(match[row]);
            double cost = Math.max(gap(row, matchedScore[row]), distance(row, match[row], Double.POSITIVE_INFINITY));
            unseenScore[row] = runnerUp.filter(score -> gap(row, score) < cost).orElse(Double.NaN);
        }
    }

    /** With {@code excusing}, a row that may be a choice that the reference left out counts only by that choice's score. */
    Aligned align(int output, boolean excusing) {
        Rows rows = outputs.get(output);
        Tensor expected = rows.pair.expected().tensor();
        Tensor actual = rows.pair.actual().tensor().as(expected.type());
        Tensor aligned = Tensor.copyOf(expected.type(), expected.shape(), expected.memory());
        Gaps gaps = new Gaps(indices.shape());
        for (int row = 0; row < match.length; row++) {
            boolean same = rows.distance(row, row, 0) == 0;
            // The scores vouch for an index whole, and for no other value of a choice that the reference left out.
            boolean excused = !same && !Double.isNaN(unseenScore[row]) && (excusing || rows.holdsTheIndices());
            gaps.ofTheReference.set(row, scoreOf(row));
            gaps.ofTheModel.set(
                    row, same && match[row] == row ? scoreOf(row) : excused ? unseenScore[row] : matchedScore[row]);
            if (excused || match[row] != row) {
                int bytes = rows.width * expected.type().bytes();
                aligned.memory()
                        .put(
                                row * bytes,
                                (excused ? actual : expected).memory(),
                                (excused ? row : match[row]) * bytes,
                                bytes);
            }
        }
        return new Aligned(
                new Pair(
                        new Value(List.of(aligned), rows.pair.expected().texts()),
                        rows.pair.actual(),
                        rows.pair.hidden()),
                gaps);
    }

    /**
     * For an output whose rows cannot be told, such as a class map that was enlarged. If a share of its values differs, ties explain
     * that at best if the same share of the choices, the closest ones, went the other way.
     */
    Aligned atBest(Pair output) {
        Tensor expected = output.expected().tensor();
        long differing = IntStream.range(0, expected.size())
                .filter(i -> !output.hidden().test(i)
                        && !(Math.abs(expected.get(i) - output.actual().tensor().get(i))
                                <= (expected.type().isFloating()
                                        ? AccuracyLimit.ROUNDING
                                                * Math.max(NumberError.LEAST_SCALE, Math.abs(expected.get(i)))
                                        : 0)))
                .count();
        Gaps gaps = new Gaps(Shape.of(1));
        if (differing == 0 || candidates.length() == 1) {
            return new Aligned(output, gaps);
        }
        double[] rivals =
                IntStream.range(0, match.length).mapToDouble(this::nearestRival).toArray();
        int row = IntStream.range(0, rivals.length)
                .boxed()
                .sorted(Comparator.comparingDouble(place -> gap(place, rivals[place])))
                .skip((differing * rivals.length - 1) / expected.size())
                .findFirst()
                .orElseThrow();
        gaps.ofTheReference.set(0, scoreOf(row));
        gaps.ofTheModel.set(0, rivals[row]);
        return new Aligned(new Pair(output.actual(), output.actual(), output.hidden()), gaps);
    }

    private double nearestRival(int row) {
        double own = scoreOf(row);
        return LongStream.range(0, candidates.length())
                .filter(index -> index != indices.label(row))
                .mapToDouble(index -> score(row, index))
                .reduce((best, other) -> Math.abs(other - own) < Math.abs(best - own) ? other : best)
                .orElse(own);
    }

    /** The reference's score of a candidate in this row's list. */
    private double score(int row, long index) {
        return scores.get(candidates.at(chosen.vectorAt(row), (int) index));
    }

    private double scoreOf(int row) {
        return score(row, indices.label(row));
    }

    private double gap(int row, double otherScore) {
        double own = scoreOf(row);
        return own == otherScore ? 0 : Math.abs(own - otherScore) / Math.max(NumberError.LEAST_SCALE, Math.abs(own));
    }

    /** Between a row of the model and one of the reference, in all outputs. The search ends once it is past {@code enough}. */
    private double distance(int row, int ofTheReference, double enough) {
        double distance = 0;
        for (int i = 0; i < outputs.size() && distance <= enough; i++) {
            distance = Math.max(distance, outputs.get(i).distance(row, ofTheReference, enough));
        }
        return distance;
    }
}
