package dev.tensormark.gate.ab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.measure.turns.FakeSide;
import dev.tensormark.report.VerdictReport;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.CaseVerdict.Verdict;
import dev.tensormark.result.Verdicts;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SteadyForksTest extends Comparisons {
    SteadyForksTest() {
        base.flags = FakeSide.HOTSPOT;
        next.flags = FakeSide.HOTSPOT;
    }

    @Test
    void bothForksOfAPairGetTheSameOptionsAndEachPairOthers() throws IOException {
        Verdicts verdicts = compare("first", null).orElseThrow();

        assertThat(base.jvmArgs).isEqualTo(next.jvmArgs).doesNotHaveDuplicates().hasSizeGreaterThanOrEqualTo(4);
        assertThat(base.jvmArgs.get(0)).contains("-Xbatch", "-Xms256m");
        assertThat(verdicts.addedJvmOptions()).contains("-Xms256m", "-Xbatch");
        VerdictReport report = new VerdictReport(verdicts, true);
        assertThat(report.toText()).doesNotContain("-Xms256m");
        assertThat(List.of(report.toMarkdown(), report.toHtml()))
                .allSatisfy(text -> assertThat(text).containsOnlyOnce("-Xms256m"));
    }

    @ParameterizedTest
    @CsvSource({"true, 0.95, 1.05", "false, 1.4, 5"})
    void touchingAHeapThatGrowsIsNoCostOfTheBenchmark(boolean steadied, double least, double most) throws IOException {
        steady = steadied;
        next.heapGrowsAt = 0.8;

        CaseVerdict verdict = compare("first", null).orElseThrow().cases().get(0);

        assertThat(verdict.pairs())
                .isNotEmpty()
                .allSatisfy(pair -> assertThat(pair.ratio()).isBetween(least, most));
        assertThat(verdict.notes().stream().anyMatch(note -> note.contains("pre-touch a growing heap")))
                .isEqualTo(steadied);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void dearerCollectionsRegressThoughTheyFallBetweenTheTurns(boolean steadied) throws IOException {
        steady = steadied;
        base.bytes = 1e6;
        next.bytes = 1e6;
        next.pauseBetweenTurns = 0.05;

        CaseVerdict verdict = compare("first", null).orElseThrow().cases().get(0);

        assertThat(verdict.pairs())
                .isNotEmpty()
                .allSatisfy(pair -> assertThat(pair.ratio()).isBetween(1.15, 1.25));
        assertThat(verdict.notes())
                .anyMatch(note -> note.matches("Garbage collections that ran between .* would be [-+]0\\.\\d%\\."));
    }

    @Test
    void plainForksGetNone() throws IOException {
        steady = false;

        assertThat(compare("first", null).orElseThrow().addedJvmOptions()).isEmpty();
        assertThat(base.jvmArgs).isNotEmpty().allMatch(List::isEmpty);
    }

    @ParameterizedTest
    @CsvSource({"true, REGRESSED, 1.08, 1.16", "false, IMPROVED, 0.86, 0.93"})
    void codeThatIsCompiledAgainAndAgainCostsWhatItDoesInPlainForks(
            boolean onTheNewSide, Verdict expected, double least, double most) throws IOException {
        (onTheNewSide ? next : base).recompilesEvery = 0.3;
        warmUp = Duration.ofSeconds(1);

        CaseVerdict verdict = compare("first", null).orElseThrow().cases().get(0);

        assertThat(verdict.verdict()).isEqualTo(expected);
        assertThat(verdict.estimate().ratio()).isBetween(least, most);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSideThatOurOptionsBreakIsMeasuredWithoutThem(boolean isTheBase) throws IOException {
        FakeSide broken = isTheBase ? base : next;
        broken.failsIn = "first";
        broken.failsOnlyIfSteadied = true;
        next.cost = age -> 4e-4;

        CaseVerdict verdict = compare("first", null).orElseThrow().cases().get(0);

        assertThat(verdict.verdict()).isEqualTo(Verdict.REGRESSED);
        assertThat(verdict.notes())
                .anyMatch(note -> note.contains("without the JVM options that the gate adds"))
                .noneMatch(note -> note.contains("one after the other"));
    }
}
