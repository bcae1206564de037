package dev.tensormark.plan;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.UnreadableFileException;
import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.ForkSettings;
import dev.tensormark.suite.run.RunOrder;
import dev.tensormark.suite.run.RunPlan;
import dev.tensormark.testing.NeedsOnnxRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannerTest {
    private static final String ONE_ENGINE = "engine=onnxruntime";

    @TempDir
    Path folder;

    @Test
    void everyBuiltInProfilePlans() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("profiles"))) {
            assertThat(files.map(file -> file.getFileName().toString().replace(".json", "")))
                    .containsAll(ProfileReader.BUILT_IN.stream()
                            .filter(name -> !name.equals("quick-baseline"))
                            .toList());
        }
        for (String profile : ProfileReader.BUILT_IN) {
            assertThat(plan(profile, null, ONE_ENGINE)).as(profile).isNotEmpty();
        }
    }

    @Test
    void overridesReplaceValuesAndEqualSpellingsRunOnce() {
        List<CaseRecord> cases =
                plan("smoke", null, ONE_ENGINE, "precision=f32", "batch=2,02", "batch=3", "shape=(9, 257),9X257");
        assertThat(cases)
                .filteredOn(planned -> planned.benchmark().contains("Inference"))
                .extracting(planned -> planned.id().method() + " "
                        + planned.params().get("batch") + " " + planned.params().get("shape"))
                .containsExactly("infer 2 9x257", "infer 3 9x257", "coldStart 2 9x257", "coldStart 3 9x257");
    }

    @Test
    void shardsCoverEveryCaseOnce() {
        List<CaseRecord> parts = new ArrayList<>();
        for (int i = 1; i <= 3; i++) {
            parts.addAll(plan("full", i + "/3", ONE_ENGINE));
        }
        // A case that a shard parted from its rivals would have none.
        Function<CaseRecord, Object> outline =
                planned -> List.of(planned.id(), planned.settings(), planned.rival() == null);
        assertThat(parts.stream().map(outline))
                .containsExactlyInAnyOrderElementsOf(
                        plan("full", null, ONE_ENGINE).stream().map(outline).toList());
    }

    @Test
    void anEntrysSettingsOverrideTheProfilesWhichOverrideTheAnnotations() throws IOException {
        String profile = profile("""
                \uFEFF{ // as people type it
                  "settings": {"forks": "7", "time": "1.5 S"},
                  "benchmarks": [{"include": "infer", "params": {"shape": [[5, 257]]}, "settings": {"forks": 2, "profilers": "gc",}},]
                }""");
        CaseRecord only = plan(profile, null).get(0);
        assertThat(only.params()).containsEntry("shape", "5x257");
        assertThat(only.settings())
                .isEqualTo(new ForkSettings(2, 2, 1000, 2, 1500, 120_000, List.of("gc"), List.of(), List.of(), 0));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                                             | must be a JSON object
            {'benchmarks': [                                               | line 1, column 17: the file ends too early
            {'benchmarks': []}                                             | needs a list
            {'benchmark': []}                                              | Did you mean 'benchmarks'?
            {'formatVersion': 2, 'novel': 1}                               | newer Tensormark
            {'benchmarks': [{}]}                                           | needs a pattern
            {'benchmarks': [{'include': '*'}]}                             | not a regular expression
            {'benchmarks': [{'include': 'nothing'}]}                       | No benchmark matches
            {'benchmarks': [{'include': 'a', 'include': 'b'}]}             | Duplicate field
            {'benchmarks': [{'include': 'infer', 'params': {'bacth': 1}}]} | Did you mean 'batch'?
            {'benchmarks': [{'include': 'infer', 'params': {'batch': []}}]} | needs a value
            {'benchmarks': [{'include': 'infer', 'params': {'batch': 0}}]} | batch must be
            {'benchmarks': [{'include': 'infer', 'settings': {'forks': 0}}]} | forks must be
            {'benchmarks': [{'include': 'infer', 'settings': {'time': 5}}]} | with its unit
            {'benchmarks': [{'include': 'infer', 'settings': {'profilers': ['nope']}}]} | 'nope' cannot be used
            {'benchmarks': {'include': 'infer', 'settings': {'froks': 2}}} | line 1, benchmarks[0].settings.froks: Unknown key 'froks'. Did you mean 'forks'?
            {'benchmarks': [{'inclde': 'infer'}]}                          | Did you mean 'include'?
            {'benchmarks': [{'include': 5}]}                               | benchmarks[0].include: each entry needs a pattern
            {'benchmarks': ['infer']}                                      | benchmarks[0]: it must be a JSON object with keys from: include
            {'benchmarks': [{'include': 'infer', 'params': []}]}           | params: it must be an object such as
            {'settings': {'forks': 1.5}}                                   | forks must be a whole number from 1 to 1000, not '1.5'
            {'settings': {'iterations': [2]}}                              | iterations must be a whole number
            {'settings': {'time': null}}                                   | settings.time: it needs a value
            {'settings': {'jvmArgs': ['-ea', 3]}}                          | settings.jvmArgs[1]: it must be a string
            {'settings': {'jvmArgs': ' '}}                                 | it must be a string that is not blank
            {'settings': ''}                                               | settings: it must be a JSON object
            {'gate': [{'threshold': '5%'}]}                                | gate[0]: each entry needs a pattern
            {'gate': [{'include': 'a', 'threshold': 5}]}                   | threshold must be a percentage
            {'gate': [{'include': 'a', 'budgets': {'p96': '1s'}}]}         | gate[0].budgets: Unknown key 'p96'
            {'gate': [{'include': 'a', 'budgets': {'p95': 1}}]}            | p95 must be a time
            """)
    void refusesAMalformedProfile(String json, String message) throws IOException {
        String profile = profile(json.replace('\'', '"'));
        assertThatThrownBy(() -> plan(profile, null))
                .isInstanceOfAny(BadInputException.class, UnreadableFileException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aValueMeantForAnotherBenchmarkSaysWhoRefusedIt() {
        assertThatThrownBy(() -> plan("smoke", null, "library=nd4j"))
                .hasMessageStartingWith("MeterBenchmark: Unknown library")
                .hasMessageContaining("name that one");
    }

    @Test
    void refusesTooManyCasesBeforeMakingThem() {
        String values = IntStream.rangeClosed(1, 1000).mapToObj(String::valueOf).collect(joining(","));
        assertThatThrownBy(() -> plan("smoke", null, "batch=" + values, "threads=" + values))
                .hasMessageContaining("10000 cases");
    }

    @Test
    void aValueCanBeAimedAtOneBenchmark() {
        List<CaseRecord> cases = plan(
                "quick",
                null,
                ONE_ENGINE,
                "infer$:batch=4",
                "ArrayStackBenchmark.library=nd4j",
                "rows=7",
                "filter:rows=9");
        assertThat(cases)
                .extracting(planned -> planned.id().method() + " "
                        + planned.params().get("batch") + " " + planned.params().get("library") + " "
                        + planned.params().get("rows"))
                .contains(
                        "infer 4 null null",
                        "coldStart 14 null null",
                        "train auto null null",
                        "stack 10 nd4j null",
                        "median null commons-math null",
                        "filter 1000 null 9",
                        "mapIdentity 1000 null 7")
                .noneMatch(row -> row.matches("infer 14.*|stack.*tensormark.*"));
        assertThatThrownBy(() -> plan("quick", null, "Meter:batch=4"))
                .hasMessageContaining("Unknown parameter 'batch'");
        assertThatThrownBy(() -> plan("quick", null, "Nothing:batch=4")).hasMessageContaining("No benchmark matches");
    }

    @Test
    void casesThatDifferOnlyInWhatIsComparedAreRivalsWithTheFirstsTimes() throws IOException {
        String profile = profile("""
   {"benchmarks": [
     {"include": "ArrayStack", "params": {"batch": [2, 3]}, "compare": "method", "settings": {"forks": 5}},
     {"include": "stack", "params": {"batch": 3, "library": "nd4j"}, "compare": "method", "settings": {"forks": 9}},
     {"include": "median", "params": {"window": [5, 6]}}]}""");
        assertThat(plan(profile, null))
                .extracting(planned -> planned.id().method() + " "
                        + planned.params().get("batch") + " "
                        + (planned.rival() == null ? "alone" : planned.rival().group()) + " "
                        + planned.settings().forks())
                .containsExactly(
                        "copyLimit 2 1 5",
                        "copyLimit 3 2 5",
                        "stack 2 1 5",
                        "stack 3 2 5",
                        "stack 3 2 5",
                        "median null alone 3",
                        "median null alone 3");
        assertThat(comparing(profile, "window"))
                .filteredOn(planned -> planned.rival() != null)
                .hasSize(7);
        assertThat(comparing(profile, "none")).allMatch(planned -> planned.rival() == null);
        assertThatThrownBy(() -> comparing(profile, "widow")).hasMessageContaining("Did you mean 'window'?");
        assertThatThrownBy(() -> comparing(profile, "shape")).hasMessageContaining("No two cases differ only in shape");
    }

    @Test
    @NeedsOnnxRuntime
    void aBuiltInProfileDoesNotTimeOneSettingTwiceUnlessAsked() {
        assertThat(plan("quick", null, ONE_ENGINE))
                .noneMatch(planned -> "auto".equals(planned.params().get("precision")));
        assertThat(plan("quick", null, ONE_ENGINE, "precision=f32,auto"))
                .anyMatch(planned -> "auto".equals(planned.params().get("precision")));
    }

    @Test
    void theBaselineProfileHasQuicksCasesInSixForksEach() {
        assertThat(plan("quick-baseline", null, ONE_ENGINE))
                .allMatch(planned -> planned.settings().forks() == 6)
                .extracting(CaseRecord::id)
                .isEqualTo(plan("quick", null, ONE_ENGINE).stream()
                        .map(CaseRecord::id)
                        .toList());
    }

    private static List<CaseRecord> comparing(String profile, String name) {
        return RunPlan.of(new RunOrder(
                        profile,
                        new Selection(List.of(), List.of(), null),
                        List.of(),
                        List.of(name),
                        false,
                        null,
                        AccuracyLimit.NONE))
                .cases();
    }

    private static List<CaseRecord> plan(String profile, String shard, String... params) {
        return RunPlan.of(new RunOrder(
                        profile,
                        new Selection(List.of(), List.of(params), shard),
                        List.of(),
                        List.of(),
                        false,
                        null,
                        AccuracyLimit.NONE))
                .cases();
    }

    private String profile(String json) throws IOException {
        return Files.writeString(folder.resolve("profile.json"), json).toString();
    }
}
