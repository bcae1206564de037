package dev.tensormark.gate.explain;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.result.Explanation;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A profile is written as stacks, outermost method first, each with its share of the base side's cost. */
class DifferenceTest {
    private static final int SAMPLES = 2000;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            run a=.5; run b=.5                           | run a=.6; run b=.8                             | b, a
            run a=.5; run b=.5                           | run a=.51; run b=.3                            | ''
            run a=1                                      | run a=1; run new=.2                            | new
            run a java.util.HashMap.put=.5; run b=.5     | run a java.util.HashMap.put=.8; run b=.5       | a
            run a helper=.3; run b helper=.3; run c=.4   | run a helper=.6; run b helper=.3; run c=.4     | a
            run a helper=.3; run b helper=.3; run c=.4   | run a helper=.5; run b helper=.5; run c=.4     | helper
            run a=1                                      | run a=1; run a java.lang.Object.wait (waiting)=1 | a (waiting)
            """)
    void theCausesAreTheMethodsThatAnswerForWhatGrew(String base, String next, String expected) {
        assertThat(causes(Collections.nCopies(4, stacks(base)), Collections.nCopies(4, stacks(next))))
                .isEqualTo(expected);
    }

    @Test
    void growthInOneJvmOfFourIsNoCause() {
        Stacks usual = stacks("run a=.5; run b=.5");

        assertThat(causes(Collections.nCopies(4, usual), List.of(usual, usual, usual, stacks("run a=2; run b=.5"))))
                .isEmpty();
    }

    @Test
    void aFrameCostsWhatItsCalleesDo() {
        assertThat(new Difference(List.of(stacks("run a=.5; run=.5")), List.of(stacks("run a=.75; run=.5"))).frames())
                .containsExactly(
                        new Explanation.Frame(0, "all", 1, 1.25),
                        new Explanation.Frame(1, "run", 1, 1.25),
                        new Explanation.Frame(2, "a", 0.5, 0.75));
    }

    private static String causes(List<Stacks> base, List<Stacks> next) {
        return new Difference(base, next)
                .causes(new Owners(Stacks.sumOf(base), Stacks.sumOf(next))::of, 1, "s/op").stream()
                        .map(Explanation.Cause::name)
                        .collect(joining(", "));
    }

    private static Stacks stacks(String text) {
        Map<List<String>, Cost> costs = new HashMap<>();
        for (String entry : text.split("; ", -1)) {
            double share = Double.parseDouble(StringUtils.substringAfter(entry, '='));
            costs.put(List.of(StringUtils.substringBefore(entry, '=').split(" ")), new Cost(share, share / SAMPLES));
        }
        return new Stacks(costs);
    }
}
