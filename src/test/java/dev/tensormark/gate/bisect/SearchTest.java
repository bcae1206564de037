package dev.tensormark.gate.bisect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.project.Commit;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Searches histories whose costs are known. NaN stands for a commit that does not build. */
class SearchTest {
    private final Map<Commit, Double> costs = new HashMap<>();
    private final List<Step> steps = new ArrayList<>();
    private final Set<String> misjudgedOnce = new HashSet<>();

    @ParameterizedTest
    @ValueSource(doubles = {1.15, 0.5})
    void aChangeIsFoundWhereverItIsInFewSteps(double change) {
        for (int at = 1; at < 30; at++) {
            int first = at;
            steps.clear();

            assertThat(find(i -> i < first ? 1 : change)).isEqualTo("COMMIT [" + at + "]");
            assertThat(steps)
                    .hasSizeLessThanOrEqualTo(6)
                    .last()
                    .matches(step -> step.purpose() == Step.Purpose.CONFIRMATION);
        }
    }

    @Test
    void commitsThatDoNotBuildAreSteppedOverUnlessTheyHideTheChange() {
        IntPredicate broken = i -> i == 14 || i == 15;

        assertThat(find(i -> broken.test(i) ? Double.NaN : i < 20 ? 1 : 1.2)).isEqualTo("COMMIT [20]");
        assertThat(find(i -> broken.test(i) ? Double.NaN : i < 15 ? 1 : 1.2)).isEqualTo("UNTESTABLE [14, 15, 16]");
    }

    @Test
    void twoEqualStepsAreARange() {
        assertThat(find(i -> i < 10 ? 1 : i < 13 ? 1.2 : 1.45)).isEqualTo("SEVERAL_STEPS [10, 11, 12, 13]");
    }

    @Test
    void aWrongTurnIsTakenBack() {
        misjudgedOnce.add("14");

        assertThat(find(i -> i < 20 ? 1 : 1.2)).isEqualTo("COMMIT [20]");
        assertThat(misjudgedOnce).isEmpty();
    }

    @Test
    void aChangeThatOnlyTheEndsShowedIsNotConfirmed() {
        assertThat(search(1.2).along(line(0, 30, i -> 1)).kind()).isEqualTo(Search.Kind.UNCONFIRMED);
    }

    @Test
    void aMergeLeadsIntoItsBranch() {
        List<Commit> main = line(0, 8, i -> i < 5 ? 1 : 1.2);
        List<Commit> branch = line(100, 108, i -> i < 103 ? 1 : 1.2);
        Search search = search(1.2);

        assertThat(describe(search.intoMerges(
                        search.along(main), commit -> commit.equals(main.get(5)) ? List.of(branch) : List.of())))
                .isEqualTo("COMMIT [103]");
    }

    @Test
    void anUnfinishedSearchGoesOnWithoutMeasuringAgain(@TempDir Path cache) {
        find(i -> i == 14 ? Double.NaN : i < 20 ? 1 : 1.2);
        Journal first = new Journal(cache, "a", false);
        steps.forEach(step -> first.step(() -> step, Assertions::fail));

        Journal again = new Journal(cache, "a", false);

        steps.forEach(step -> assertThat(again.step(() -> Assertions.fail("measured again"), Assertions::fail))
                .isEqualTo(step));
        assertThat(new Journal(cache, "b", false).steps()).isEmpty();
        assertThat(new Journal(cache, "a", true).steps()).isEmpty();
    }

    private String find(IntToDoubleFunction cost) {
        return describe(search(cost.applyAsDouble(29)).along(line(0, 30, cost)));
    }

    private static String describe(Search.Finding found) {
        return found.kind() + " " + found.commits().stream().map(Commit::id).toList();
    }

    private List<Commit> line(int from, int to, IntToDoubleFunction cost) {
        List<Commit> line = new ArrayList<>();
        for (int i = from; i < to; i++) {
            Commit commit = new Commit(String.valueOf(i), List.of(String.valueOf(i - 1)), "");
            costs.put(commit, cost.applyAsDouble(i));
            line.add(commit);
        }
        return line;
    }

    private Search search(double whole) {
        return new Search(
                (purpose, earlier, later, threshold) -> {
                    double ratio = misjudgedOnce.remove(later.id()) ? whole : costs.get(later) / costs.get(earlier);
                    Verdict verdict = ratio > 1 + threshold
                            ? Verdict.REGRESSED
                            : 1 / ratio > 1 + threshold ? Verdict.IMPROVED : Verdict.UNCHANGED;
                    steps.add(
                            Double.isNaN(ratio)
                                    ? new Step(purpose, earlier, later, null, "It does not build.")
                                    : new Step(
                                            purpose,
                                            earlier,
                                            later,
                                            CaseVerdict.of(
                                                    new CaseId("a.B.c", "avgt", 1, new TreeMap<>()),
                                                    verdict,
                                                    CaseVerdict.Estimate.ofCosts(1, ratio, "s/op"),
                                                    threshold,
                                                    List.of()),
                                            null));
                    return steps.get(steps.size() - 1);
                },
                whole,
                0.05);
    }
}
