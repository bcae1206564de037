package dev.tensormark.gate.ab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.tensormark.common.UnreadableFileException;
import dev.tensormark.gate.Evidence;
import dev.tensormark.gate.ExtraMetric;
import dev.tensormark.gate.Finding;
import dev.tensormark.gate.Judge;
import dev.tensormark.measure.turns.FakeSide;
import dev.tensormark.plan.Listed;
import dev.tensormark.result.CaseVerdict;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordingTest extends Comparisons {
    private static final Path STORED = Path.of("src/test/resources/recordings");

    @TempDir
    Path folder;

    /** Real runs on the benchmarks of src/calibration, in format version 1. Each name ends with the change that was made. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            CommonsCsv-none,   UNCHANGED, 1.010
            CommonsCsv-work10, REGRESSED, 1.089
            GuavaSort-work10,  REGRESSED, 1.136
            JsoupSelect-none,  UNCHANGED, 0.971
            Lz4-work10,        REGRESSED, 1.077
            """)
    void aRealRunGetsItsVerdictAgain(String name, CaseVerdict.Verdict verdict, double ratio) {
        Finding found =
                Recordings.replay(STORED.resolve(name + ".json.gz")).evidence().main();

        assertThat(found.verdict()).isEqualTo(verdict);
        assertThat(found.estimate().ratio()).isCloseTo(ratio, within(0.001));
    }

    @ParameterizedTest
    @ValueSource(strings = {"slower", "noisy", "creeping", "never warm", "group", "out of time", "percentiles"})
    void theSavedTurnsAloneGiveTheLiveVerdicts(String habit) throws IOException {
        base.flags = FakeSide.HOTSPOT;
        next.flags = FakeSide.HOTSPOT;
        switch (habit) {
            case "slower" -> next.cost = age -> 1.2e-4;
            case "noisy" -> base.spread = 0.2;
            case "creeping" -> next.cost = age -> 1e-4 * Math.max(1, 1.3 - 0.02 * age);
            case "never warm" -> base.cost = age -> 1e-4 * (1 + age);
            case "group" -> List.of(base, next).forEach(side -> side.members = Map.of("read", 1.0, "write", 2.0));
            case "out of time" -> maxTime = Duration.ofSeconds(2);
            default -> {
                List.of(base, next).forEach(side -> side.listed.set(0, new Listed("a.B.first", "sample", 1, Map.of())));
                metrics = Set.of(ExtraMetric.P99, ExtraMetric.ALLOCATION);
                next.stall = 3;
            }
        }
        List<CaseVerdict> live = compare("first", null).orElseThrow().cases();

        assertThat(saved().stream().map(Recordings::replay).flatMap(replay -> {
                    Evidence evidence = replay.evidence();
                    return evidence.findings().stream().map(finding -> Judge.verdict(finding, evidence));
                }))
                .containsExactlyElementsOf(live);
    }

    @Test
    void aSecretParameterIsNotSaved() throws IOException {
        List.of(base, next)
                .forEach(side ->
                        side.listed.set(0, new Listed("a.B.first", "avgt", 1, Map.of("password", List.of("x7")))));
        compare("first", null);

        assertThat(Recordings.read(saved().get(0)).conditions().id().params().get("password"))
                .doesNotContain("x7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "formatVersion":1    | "formatVersion":2  | newer Tensormark
            "pairs":             | "pears":           | Restore the file
            "criteria":          | "other":           | Restore the file
            "paused":            | "other":           | Restore the file
            "cost":              | "other":           | Restore the file
            "threshold":         | "other":           | Restore the file
            """)
    void aDamagedRecordingGetsAMessage(String from, String to, String message) throws IOException {
        compare("first", null);
        Path file = saved().get(0);
        String json;
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
            json = new String(in.readAllBytes(), UTF_8);
        }
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write(json.replace(from, to).getBytes(UTF_8));
        }

        assertThatThrownBy(() -> Recordings.replay(file))
                .isInstanceOf(UnreadableFileException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5, 300})
    void aFileThatWasCutShortGetsAMessage(int bytes) throws IOException {
        compare("first", null);
        Path file = saved().get(0);
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), bytes));

        assertThatThrownBy(() -> Recordings.replay(file)).hasMessageContaining("is not a whole gzip file");
    }

    private List<Path> saved() throws IOException {
        for (Recording recording : recordings) {
            Recordings.save(recording, folder);
        }
        return Recordings.filesAt(folder);
    }
}
