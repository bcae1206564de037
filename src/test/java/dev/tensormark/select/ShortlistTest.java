package dev.tensormark.select;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.result.CaseId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

class ShortlistTest {
    private static final Part HELPER = new Part(Part.Kind.METHOD, "a/Helper.f()V");
    private static final Duration TEN_MINUTES = Duration.ofMinutes(10);

    /** 30 benchmarks in 10 sizes. The helper weighs most in the last. */
    private final List<Shortlist.Candidate<String>> cases = IntStream.range(0, 300)
            .mapToObj(i -> candidate(i, Map.of(HELPER, new Impact.Touch(Contact.TIMED, i / 600.0, 1)), 0))
            .collect(Collectors.toCollection(ArrayList::new));

    @Test
    void aSharedHelperGetsAFewCasesThatDifferAndOnlyTheHeaviestIsNeeded() {
        assertThat(chosen(TEN_MINUTES)).containsExactly("m29 9 needed", "m28 8", "m27 7");
    }

    @Test
    void theOneSizeWhoseCountsGrewComesFirstHoweverLittleTheHelperWeighsThere() {
        cases.set(13, candidate(13, cases.get(13).impact().touches(), 0.2));
        assertThat(chosen(TEN_MINUTES)).startsWith("m1 3 needed", "m29 9 needed");
    }

    @Test
    void aBranchThatOneCaseAloneTakesIsTimed() {
        cases.set(13, candidate(13, Map.of(HELPER, new Impact.Touch(Contact.TIMED, 0.001, 3)), 0));
        assertThat(chosen(TEN_MINUTES)).contains("m1 3");
    }

    @Test
    void allAreChosenIfTheyFitOrIfNoTimeIsSet() {
        assertThat(chosen(Duration.ofHours(5))).hasSize(300);
        assertThat(chosen(null)).hasSize(300).allMatch(one -> one.endsWith("needed"));
    }

    @Test
    void withNoTimeSetAChangeInSetUpGetsACaseOfEachBenchmark() {
        IntStream.range(0, 300)
                .forEach(i -> cases.set(i, candidate(i, Map.of(HELPER, new Impact.Touch(Contact.SET_UP, 0, 1)), 0)));
        assertThat(chosen(null).stream()
                        .map(one -> StringUtils.substringBefore(one, ' '))
                        .distinct())
                .hasSize(30);
        assertThat(chosen(null)).hasSizeLessThan(35);
    }

    @Test
    void noCaseStandsForOneThatWasNotTraced() {
        cases.replaceAll(one -> new Shortlist.Candidate<>(
                one.key(), one.id(), Impact.NONE.with(new Part(Part.Kind.UNTRACED, "boom")), one.expected()));
        assertThat(chosen(TEN_MINUTES)).hasSize(300).allMatch(one -> one.endsWith("needed"));
    }

    @Test
    void aNewCaseStandsForNoChangeThatAnOldOneRuns() {
        cases.add(candidate(
                300,
                Map.of(
                        HELPER,
                        new Impact.Touch(Contact.TIMED, 1, 1),
                        new Part(Part.Kind.NEW_CASE, "a.B.m30"),
                        Impact.Touch.USED),
                0));
        assertThat(chosen(TEN_MINUTES)).contains("m30 0 needed", "m29 9 needed");
    }

    @Test
    void aFileThatNativeCodeCouldReadNeedsACaseOfEachBenchmark() {
        cases.replaceAll(one -> new Shortlist.Candidate<>(
                one.key(), one.id(), Impact.NONE.with(new Part(Part.Kind.NATIVE_CODE, "a.onnx")), one.expected()));
        assertThat(chosen(TEN_MINUTES)).hasSize(30).allMatch(one -> one.endsWith("needed"));
    }

    @Test
    void everyChangeHasANeededCaseInWhichItWeighsNearlyMost() {
        for (int seed = 0; seed < 50; seed++) {
            Random random = new Random(seed);
            List<Part> parts = IntStream.range(0, 1 + random.nextInt(40))
                    .mapToObj(i -> new Part(Part.Kind.METHOD, "a/B.f" + i + "()V"))
                    .toList();
            for (int i = 0; i < cases.size(); i++) {
                cases.set(
                        i,
                        candidate(
                                i,
                                random.ints(3, 0, parts.size())
                                        .distinct()
                                        .boxed()
                                        .collect(Collectors.toMap(
                                                parts::get,
                                                part -> new Impact.Touch(
                                                        Contact.TIMED, random.nextDouble() / 3, random.nextInt(8)))),
                                random.nextInt(20) == 0 ? random.nextDouble() : 0));
            }
            List<String> needed = chosen(Duration.ofMinutes(1));
            for (Part part : parts) {
                Function<Shortlist.Candidate<String>, Double> weight = one -> one.impact()
                        .touches()
                        .getOrDefault(part, new Impact.Touch(Contact.TIMED, -1, 0))
                        .weight();
                double most = cases.stream().map(weight).max(Double::compare).orElseThrow();
                assertThat(cases)
                        .as("seed %d", seed)
                        .anyMatch(one -> needed.contains(one.key() + " needed")
                                && weight.apply(one) >= Math.min(most, 0.8 * most - 0.01));
            }
        }
    }

    @Test
    void shardsGetEqualTimesAndNoPatternOfTheParameters() {
        List<Integer> all = IntStream.range(0, 300).boxed().toList();
        Function<Integer, Duration> expected = i -> Duration.ofSeconds(i < 10 ? 300 : 40);
        List<List<Integer>> parts = IntStream.range(0, 2)
                .mapToObj(shard -> Shards.part(all, expected, shard, 2))
                .toList();

        assertThat(parts.stream().flatMap(List::stream)).containsExactlyInAnyOrderElementsOf(all);
        for (List<Integer> part : parts) {
            assertThat(part.stream()
                            .mapToLong(i -> expected.apply(i).toSeconds())
                            .sum())
                    .isEqualTo(7300);
            assertThat(part.stream().filter(i -> i % 2 == 0).count()).isBetween(60L, 90L);
        }
    }

    private List<String> chosen(Duration time) {
        return Shortlist.of(cases, time).stream()
                .map(choice -> choice.key() + (choice.needed() ? " needed" : ""))
                .toList();
    }

    private static Shortlist.Candidate<String> candidate(int number, Map<Part, Impact.Touch> touches, double growth) {
        CaseId id = new CaseId("a.B.m" + number / 10, "avgt", 1, Map.of("size", String.valueOf(number % 10)));
        return new Shortlist.Candidate<>(
                id.method() + " " + number % 10, id, new Impact(touches, growth, Duration.ZERO), Duration.ofMinutes(1));
    }
}
