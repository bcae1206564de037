package dev.tensormark.plan;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.ForkSettings;
import dev.tensormark.result.UnreadableFileException;
import dev.tensormark.run.RunOrder;
import dev.tensormark.run.RunPlan;
import dev.tensormark.workload.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
                    .containsAll(ProfileReader.BUILT_IN);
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
                .filteredOn(one -> one.benchmark().contains("Inference"))
                .extracting(one -> one.id().method() + " " + one.params().get("batch") + " "
                        + one.params().get("shape"))
                .containsExactly("infer 2 9x257", "infer 3 9x257", "coldStart 2 9x257", "coldStart 3 9x257");
    }

    @Test
    void shardsCoverEveryCaseOnce() {
        List<CaseRecord> parts = new ArrayList<>();
        for (int i = 1; i <= 3; i++) {
            parts.addAll(plan("full", i + "/3", ONE_ENGINE));
        }
        assertThat(parts).containsExactlyInAnyOrderElementsOf(plan("full", null, ONE_ENGINE));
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
        assertThat(only.settings()).isEqualTo(new ForkSettings(2, 2, 1000, 2, 1500, 120_000, List.of("gc"), List.of()));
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

    private static List<CaseRecord> plan(String profile, String shard, String... params) {
        return RunPlan.of(new RunOrder(profile, new Selection(List.of(), List.of(params), shard), List.of()))
                .cases();
    }

    private String profile(String json) throws IOException {
        return Files.writeString(folder.resolve("profile.json"), json).toString();
    }
}
