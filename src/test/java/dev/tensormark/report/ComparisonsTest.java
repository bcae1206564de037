package dev.tensormark.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.cli.InProcess;
import dev.tensormark.gate.Budgets;
import dev.tensormark.gate.StoredComparison;
import dev.tensormark.report.layout.Format;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.Environment;
import dev.tensormark.result.ForkSettings;
import dev.tensormark.result.GateRule;
import dev.tensormark.result.Load;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunFolder;
import dev.tensormark.result.RunRecord;
import dev.tensormark.stats.Interval;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.JmhFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What reports and the gate make of rivals' rounds. */
class ComparisonsTest {
    private static final Load QUIET = new Load(0.01, 0, 5, 0);

    @TempDir
    Path folder;

    @Test
    void theIntervalIsStudentsOnTheRoundsRatios() throws IOException {
        Results run = run("run", QUIET, 1.0, 1.1, 1.21);

        // Their logarithms are 0, d and 2d, so the margin is 4.303 d / sqrt(3).
        assertThat(Format.TEXT.render(new RunDocument(List.of(run))))
                .contains("1.10 (0.87 to 1.39)")
                .doesNotContain("busy");
        assertThat(Format.HTML.render(new RunDocument(List.of(run))))
                .contains("within the noise")
                .doesNotContain(">clear<");
    }

    @Test
    void aWinnerNeedsAnIntervalThatExcludesOne() throws IOException {
        assertThat(Format.HTML.render(new RunDocument(List.of(run("a", QUIET, 1.2, 1.21, 1.22)))))
                .contains(">clear<", "loop&#x3D;b");
        assertThat(Format.HTML.render(new RunDocument(List.of(run("b", QUIET, 1.5)))))
                .contains("(no interval)")
                .doesNotContain(">clear<");
    }

    @Test
    void oneStalledRoundAmongManyDoesNotWidenTheInterval() {
        double[] logs = {0, 0.01, -0.01, 0, 0.01, -0.01, 0, 0.01, -0.01, 1};

        assertThat(Interval.ofLogRatios(logs).high()).isBetween(1.005, 1.02);
    }

    @Test
    void aTrimmedRatioSaysSo() throws IOException {
        assertThat(Format.TEXT.render(
                        new RunDocument(List.of(run("ten", QUIET, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 9.0)))))
                .contains("1.10 (1.10 to 1.10)", "leaves out their highest and lowest fifth");
        assertThat(Format.TEXT.render(
                        new RunDocument(List.of(run("nine", QUIET, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 9.0)))))
                .contains("1.39 (")
                .doesNotContain("leaves out");
    }

    @Test
    void onlyTheWholeIntervalBreaksAnOverheadBudget() throws IOException {
        assertThat(RunBudgets.broken(run("a", QUIET, 1.0, 1.1, 1.21))).isEmpty();
        assertThat(RunBudgets.broken(run("b", QUIET, 1.05, 1.051, 1.052)))
                .singleElement()
                .asString()
                .contains("adds +5.1% (95% interval: +4.9% to +5.3%)", "over the 1% budget");
    }

    @Test
    void onlyTheWholeIntervalPutsAnOverheadWithinItsBudget() throws IOException {
        assertThat(Budgets.of(run("one", QUIET, 0.9)).get(0).text()).endsWith("too short to check the 1% budget.");
        assertThat(Budgets.of(run("noisy", QUIET, 0.9, 1.0, 1.1)).get(0).text())
                .endsWith("too short to check the 1% budget.");
        assertThat(RunBudgets.held(ofTheUser(run("steady", QUIET, 1.0, 1.001, 1.002))))
                .singleElement()
                .asString()
                .endsWith("within the 1% budget.");
    }

    @Test
    void anOverheadThatHasOneRoundOrAnOpenIntervalIsUnchecked() throws IOException {
        assertThat(RunBudgets.unchecked(ofTheUser(run("level", QUIET, 0.9, 1.0, 1.1))))
                .hasSize(1);
        assertThat(RunBudgets.unchecked(
                        ofTheUser(run("stall", QUIET, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 2.0, 2.0))))
                .hasSize(1);
        assertThat(RunBudgets.unchecked(ofTheUser(run("one", QUIET, 1.5))))
                .singleElement()
                .asString()
                .contains("(no interval)");
        assertThat(RunBudgets.unchecked(ofTheUser(run("noisy", QUIET, 1.0, 1.1, 1.21))))
                .singleElement()
                .asString()
                .contains("Give the profile more forks");
        assertThat(RunBudgets.unchecked(ofTheUser(run("two", QUIET, 1.5, 1.5)))).isEmpty();
    }

    @Test
    void compareFailsOnABrokenOverhead() throws IOException {
        Path run = Path.of(run("slow", QUIET, 1.05, 1.051, 1.052).source());

        assertThat(StoredComparison.of(run, run, 0.05, null).fail()).isTrue();
    }

    private static Results ofTheUser(Results results) {
        RunRecord run = results.run();
        return new Results(
                results.source(),
                new RunRecord(
                        1,
                        "own.json",
                        null,
                        List.of(),
                        List.of(),
                        run.gate(),
                        null,
                        run.started(),
                        run.finished(),
                        run.environment(),
                        run.cases()),
                results.measurements(),
                List.of());
    }

    @Test
    void aBusyMachineAndAThinBaselineAreNamed() throws IOException {
        Results busy = run("busy", new Load(0.4, 0.05, 5, 0), 1.0);
        run("quiet", QUIET, 1.0);

        ChildJvm.Exit exit = InProcess.tensormark(
                "compare", busy.source(), folder.resolve("quiet").toString());

        assertThat(Format.TEXT.render(new RunDocument(List.of(busy))))
                .contains("other processes took 40%", "hypervisor 5%", " 45%");
        assertThat(exit.out()).contains("measured on a busy machine");
        assertThat(exit.err()).contains("busy: The machine was busy during 2 of 2 cases");
        assertThat(exit.out().lines().toList().get(1))
                .contains("cannot serve as a baseline", "--profile quick-baseline");
    }

    /** Two rivals, of which the second took so many times as long in each round. */
    private Results run(String name, Load load, Double... ratios) throws IOException {
        RunFolder run = new RunFolder(Files.createDirectory(folder.resolve(name)));
        JmhFiles.write(
                run.jmhJson(),
                JmhFiles.entry("a.B.c", "avgt", "'loop':'a'", "ms/op", 1, "'rawData':[[1]]"),
                JmhFiles.entry("a.B.c", "avgt", "'loop':'b'", "ms/op", ratios[0], "'rawData':[[" + ratios[0] + "]]"));
        run.write(new RunRecord(
                1,
                "quick",
                null,
                List.of(),
                List.of(),
                List.of(new GateRule("c", Map.of("loop", List.of("b")), null, Map.of(GateRule.OVERHEAD, 0.01))),
                null,
                "2026",
                "2026",
                new Environment("", 1, 1, 1, "", "", Map.of(), Map.of(), ""),
                List.of(rival("a", load, Collections.nCopies(ratios.length, 1.0)), rival("b", load, List.of(ratios)))));
        return Results.read(run.path());
    }

    private static CaseRecord rival(String loop, Load load, List<Double> costs) {
        return new CaseRecord(
                "a.B.c",
                "avgt",
                1,
                Map.of("loop", loop),
                CaseRecord.Status.OK,
                null,
                Map.of(),
                1,
                new ForkSettings(1, 0, 0, 1, 1, 1, List.of(), List.of(), List.of(), 0),
                new CaseRecord.Rival(1, costs),
                load);
    }
}
