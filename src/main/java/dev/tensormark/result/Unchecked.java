package dev.tensormark.result;

import dev.tensormark.common.Secrets;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What was asked for and not checked, a sentence each.
 *
 * @param budgets those whose case was measured, but not in a way that can check them
 * @param others such as a budget whose case could not run, or a metric that no case has
 */
public record Unchecked(List<String> budgets, List<String> others) {
    public static final Unchecked NOTHING = new Unchecked(List.of(), List.of());

    public Unchecked {
        budgets = budgets.stream().map(Secrets::inText).distinct().toList();
        others = others.stream().map(Secrets::inText).distinct().toList();
    }

    public static Unchecked ofOthers(List<String> others) {
        return new Unchecked(List.of(), others);
    }

    public Unchecked and(Unchecked more) {
        return new Unchecked(
                Stream.concat(budgets.stream(), more.budgets.stream()).toList(),
                Stream.concat(others.stream(), more.others.stream()).toList());
    }

    public List<String> all() {
        return Stream.concat(budgets.stream(), others.stream()).toList();
    }

    /** For Jackson, which leaves out a value that this equals. */
    static final class IfNothing {
        @Override
        public boolean equals(@Nullable Object value) {
            return NOTHING.equals(value);
        }

        @Override
        public int hashCode() {
            return 0;
        }
    }
}
