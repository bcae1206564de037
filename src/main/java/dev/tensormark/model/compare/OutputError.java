package dev.tensormark.model.compare;

import dev.tensormark.common.facts.OutputFacts;
import dev.tensormark.common.facts.OutputFacts.Kind;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.graph.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** How far one output of any type is from the reference's, over all calls. */
final class OutputError {
    private final List<NumberError> numbers = new ArrayList<>();

    /** Between the reference's scores of what it chose and of what the model chose. */
    private final NumberError ties = new NumberError();

    private Kind kind = Kind.EMPTY;
    private @Nullable String example;

    /** Records what no comparison of values can undo. */
    void note(Kind found) {
        note(found, null);
    }

    private void note(Kind found, @Nullable String where) {
        if (found.compareTo(kind) > 0) {
            kind = found;
            example = where;
        }
    }

    void add(Pair pair) {
        Value expected = pair.expected();
        Value actual = pair.actual();
        if (expected.tensors().size() != actual.tensors().size()
                || expected.texts().size() != actual.texts().size()
                || (!expected.isText() && !expected.texts().equals(actual.texts()))) {
            note(Kind.OTHER_SHAPE);
            return;
        }
        for (int i = 0; expected.isText() && i < expected.texts().size(); i++) {
            String wanted = expected.texts().get(i);
            String found = actual.texts().get(i);
            if (wanted.equals(found)) {
                note(Kind.LABELS);
            } else {
                note(Kind.OTHER_LABELS, quote(found) + " for " + quote(wanted));
            }
        }
        for (int i = 0; i < expected.tensors().size(); i++) {
            add(i, expected.tensors().get(i), actual.tensors().get(i), pair.hidden());
        }
    }

    private static String quote(String text) {
        return "'" + StringUtils.abbreviate(StringUtils.normalizeSpace(text), 40) + "'";
    }

    private void add(int element, Tensor expected, Tensor actual, IntPredicate hidden) {
        if (!Pair.areAlike(expected, actual)) {
            note(
                    Kind.OTHER_SHAPE,
                    actual.type() + " " + actual.shape() + " for " + expected.type() + " " + expected.shape());
        } else if (expected.type().isFloating()) {
            while (numbers.size() <= element) {
                numbers.add(new NumberError());
            }
            numbers.get(element).add(expected, actual, hidden);
        } else {
            for (int i = 0, size = expected.size(); i < size && kind != Kind.OTHER_LABELS; i++) {
                if (!hidden.test(i)) {
                    boolean same = expected.label(i) == actual.label(i);
                    note(
                            same ? Kind.LABELS : Kind.OTHER_LABELS,
                            same ? null : actual.label(i) + " for " + expected.label(i));
                }
            }
        }
    }

    void add(Ties.Aligned aligned) {
        add(aligned.pair());
        ties.add(aligned.gaps().ofTheReference(), aligned.gaps().ofTheModel(), Pair.NO_PADDING);
    }

    OutputFacts toFacts(String name, @Nullable Double apartFromTies) {
        for (NumberError tensor : numbers) {
            note(tensor.isEmpty() ? Kind.EMPTY : Kind.NUMBERS);
            tensor.otherLabels().ifPresent(where -> note(Kind.OTHER_LABELS, where));
            tensor.otherMask().ifPresent(where -> note(Kind.OTHER_MASK, where));
        }
        ties.otherMask().ifPresent(where -> note(Kind.OTHER_LABELS, "a masked one"));
        // Floats beside a column of other labels keep their figures, for a tolerance that stands beside a score.
        if (kind != Kind.NUMBERS && kind != Kind.LABELS && (kind != Kind.OTHER_LABELS || numbers.isEmpty())) {
            return new OutputFacts(name, kind, null, null, apartFromTies, null, null, null, null, example);
        }
        NumberError.Figures own =
                numbers.stream().map(NumberError::figures).reduce(NumberError.Figures.NONE, NumberError.Figures::worse);
        NumberError.Figures gaps = ties.figures();
        NumberError.Figures both = own.worse(gaps);
        return new OutputFacts(
                name,
                numbers.isEmpty() || kind == Kind.OTHER_LABELS ? kind : Kind.NUMBERS,
                both.error(),
                both.relative(),
                apartFromTies,
                both.error() == 0 ? null : both.decibels(),
                null,
                null,
                null,
                kind == Kind.OTHER_LABELS
                        ? example
                        : numbers.isEmpty() || gaps.relative() <= own.relative()
                                ? both.where()
                                : "the scores that chose its rows");
    }
}
