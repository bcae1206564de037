package dev.tensormark.cli;

import static dev.tensormark.cli.InProcess.tensormark;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.RunFolder;
import dev.tensormark.result.RunRecord;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.JmhFiles;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Element;

class CompareTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "avgt, ms/op, 10, ms/op, 22, regressed, 2.2",
        "thrpt, ops/s, 10, ops/s, 20, improved, 0.5",
        "thrpt, ops/s, 10, ops/s, 4, regressed, 2.5",
        "avgt, ms/op, 10, us/op, 10000, unchanged, 1",
        "thrpt, ops/s, 10, ops/min, 300, regressed, 2",
        "ss, s/op, 10, s/op, 10.3, unchanged, 1.03"
    })
    void aboveOneIsSlowerInEveryModeAndUnit(
            String mode, String baseUnit, double base, String newUnit, double next, String verdict, double ratio)
            throws IOException {
        ChildJvm.Exit exit = compare(
                file("a", steady("a.B.c", mode, "", baseUnit, base)),
                file("b", steady("a.B.c", mode, "", newUnit, next)));
        assertThat(verdicts(exit)).containsExactly(verdict);
        assertThat(cases(exit).get(0).get("ratio").asDouble()).isCloseTo(ratio, within(1e-9));
        assertThat(exit.status()).isEqualTo(verdict.equals("regressed") ? 1 : 0);
        assertThat(exit.err()).contains("drift", "ab command");
    }

    @Test
    void parametersModesAndThreadsStayApart() throws IOException {
        Function<Double, String[]> suite = last -> new String[] {
            average("'n':'1'", 1),
            average("'n':'2'", 2),
            steady("a.B.c", "ss", "'n':'1'", "ms/op", 3),
            average("'n':'1'", last).replace("'threads':1", "'threads':4")
        };
        assertThat(verdicts(compare(file("a", suite.apply(4.0)), file("b", suite.apply(8.0)))))
                .containsExactly("unchanged", "unchanged", "unchanged", "regressed");
    }

    @Test
    void aBenchmarkThatVanishedFailsAndANewOneDoesNot() throws IOException {
        String one = file("one", average("'n':'1'", 1));
        String two = file("two", average("'n':'1'", 1), average("'n':'2'", 2));
        assertThat(verdicts(compare(two, one))).containsExactly("unchanged", "missing");
        assertThat(compare(two, one).status()).isEqualTo(1);
        assertThat(verdicts(compare(one, two))).containsExactly("unchanged", "added");
        assertThat(compare(one, two).status()).isZero();
    }

    @Test
    void nothingToCompareNeverPasses() throws IOException {
        String one = file("one", average("'n':'1'", 1));
        assertThat(compare(one, file("empty")).status()).isEqualTo(2);
        assertThat(compare(one, file("other", average("'n':'2'", 1))).err()).contains("no measured case in common");
        assertThat(verdicts(compare(one, file("nan", average("'n':'1'", 1).replace("'score':1.0", "'score':'NaN'")))))
                .containsExactly("missing");
    }

    @Test
    void aParameterThatOneSideLacksIsIgnoredOnlyIfTheMatchIsPlain() throws IOException {
        String old = file("old", average("'n':'1'", 1));
        assertThat(compare(old, file("plain", average("'n':'1','k':'x'", 1))).out())
                .contains("unchanged", "Only the new side has k=x");
        assertThat(compare(old, file("two", average("'n':'1','k':'x'", 1), average("'n':'1','k':'y'", 1)))
                        .status())
                .isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"[]|no raw data", "[[20,20]]|One fork", "[[10],[30]]|forks a side", "[[5],[5]]|own raw data"})
    void weakDataIsInconclusiveAndSaysWhatWouldSettleIt(String raw, String advice) throws IOException {
        String base = file("a", average("", 10));
        String next = file("b", JmhFiles.entry("a.B.c", "avgt", "", "ms/op", 20, "'rawData':" + raw));
        assertThat(compare(base, next).out()).contains("inconclusive", advice);
        assertThat(compare(base, next).status()).isEqualTo(3);
        assertThat(compare(base, next, "--allow-undecided").status()).isZero();
    }

    @Test
    void anUndecidedCaseThatLooksNoSlowerPassesOnlyOnRequest() throws IOException {
        String base = file("a", average("", 10));
        String next = file("b", JmhFiles.entry("a.B.c", "avgt", "", "ms/op", 10, "'rawData':[[10]]"));

        assertThat(compare(base, next).status()).isEqualTo(3);
        assertThat(compare(base, next, "--suspects-only").status()).isZero();
        assertThat(compare(base, next, "--strict").status()).isEqualTo(3);
        assertThat(compare(base, next, "--metric", "allocation").status()).isEqualTo(3);
        assertThat(compare(base, base).status()).isEqualTo(3);
        assertThat(compare(base, next, "--profile", profile("'include': 'B', 'budgets': {'overhead': '1%'}"))
                        .status())
                .isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"[30],[30.1],[29.9]", "[10],[10],[10],[40]"})
    void aScoreThatContradictsItsRawDataIsASuspectAndHoldsNoBudget(String forks) throws IOException {
        String base = file("a", average("", 10));
        String next = file("b", JmhFiles.entry("a.B.c", "avgt", "", "ms/op", 10, "'rawData':[" + forks + "]"));

        assertThat(compare(base, next, "--suspects-only", "--accept", ".").status())
                .isEqualTo(3);
        assertThat(compare(next, base, "--suspects-only").status()).isEqualTo(3);
        assertThat(compare(
                                next,
                                next,
                                "--allow-undecided",
                                "--profile",
                                profile("'include': 'B', 'budgets': {'mean': '1h'}"))
                        .status())
                .isEqualTo(3);
    }

    @Test
    void aRunIsJudgedByTheRulesOfItsBase() throws IOException {
        List<String> runs = new ArrayList<>();
        for (String rule : List.of("'threshold':0.1,'budgets':{'mean':1e-9}", "'threshold':9,'budgets':{}")) {
            Path run = folder.resolve("run" + runs.size());
            FileUtils.copyDirectory(new File("src/test/resources/released/run-inference"), run.toFile());
            ObjectNode record = (ObjectNode)
                    new ObjectMapper().readTree(run.resolve("run.json").toFile());
            record.put("profile", "own.json")
                    .set(
                            "gate",
                            new ObjectMapper()
                                    .readTree(("[{'include':'infer','params':{}," + rule + "}]").replace('\'', '"')));
            Files.writeString(run.resolve("run.json"), record.toString());
            runs.add(run.toString());
        }

        ChildJvm.Exit exit = compare(runs.get(0), runs.get(1));

        assertThat(exit.status()).isEqualTo(1);
        assertThat(cases(exit).at("/0/threshold").asDouble()).isEqualTo(0.1);
        assertThat(exit.out()).contains("over its budget of 1 ns", "other thresholds or budgets than the base");
    }

    @Test
    void aSecretParameterIsMaskedInEveryFormAndItsCasesStayApart() throws IOException {
        String params = "'key':'plain','dbPassword':'%s','url':'https://ci:x<y7@example.org/'";
        String base = file("a", average(params.formatted("one 1"), 1), average(params.formatted("two"), 9));
        String next = file("b", average(params.formatted("two"), 9), average(params.formatted("one 1"), 3));

        assertThat(verdicts(compare(base, next))).containsExactly("regressed", "unchanged");
        for (String command : List.of(
                "compare text",
                "compare markdown",
                "compare json",
                "compare junit",
                "report text",
                "report csv",
                "report json",
                "report markdown")) {
            ChildJvm.Exit exit =
                    tensormark(command.split(" ", -1)[0], base, next, "--format", command.split(" ", -1)[1]);
            assertThat(exit.out() + exit.err().replace("between two", ""))
                    .as(command)
                    .contains("(2)")
                    .doesNotContain("one 1", "=two", "\"two", " two  ", ",two", "y7");
        }
        assertThat(compare(base, next).out()).contains("plain");
    }

    @Test
    void severalBaselinesBringTheSpreadBetweenRuns() throws IOException {
        Files.createDirectory(folder.resolve("history"));
        double[] scores = {9, 11.5, 10, 8.5, 11, 10.5};
        for (int i = 0; i < scores.length; i++) {
            file("history/run" + i, average("", scores[i]));
        }
        String history = folder.resolve("history").toString();
        assertThat(verdicts(compare(file("one", average("", 10)), file("drifted", average("", 11.5)))))
                .containsExactly("inconclusive");
        assertThat(verdicts(compare(history, file("drifted", average("", 11.5)))))
                .containsExactly("inconclusive");
        assertThat(compare(history, file("history/slow", average("", 20))).out())
                .contains("regressed", "6 and 1 runs");
    }

    @Test
    void aTextTableMatchesJsonAndSecondariesMatchAcrossTheRenaming() throws IOException {
        Path log = Files.writeString(folder.resolve("old.txt"), """
                Benchmark                   Mode  Cnt   Score   Error  Units
                x.B.c                       avgt    5  10.000 ± 0.100  ms/op
                x.B.c:·gc.alloc.rate.norm   avgt    5  16.000 ± 0.001   B/op
                """);
        JsonNode one = cases(compare(
                        log.toString(), file("b", allocating(steady("org.xyz.B.c", "avgt", "", "ms/op", 10), 48))))
                .get(0);
        assertThat(one.get("benchmark").asText()).isEqualTo("org.xyz.B.c");
        assertThat(one.at("/secondary/gc.alloc.rate.norm"))
                .hasToString("{\"baseScore\":16.0,\"newScore\":48.0,\"unit\":\"B/op\"}");
    }

    @Test
    void warnsWhenTheConditionsDiffer() throws IOException {
        Function<String, String> on = jvm -> average("", 1).replace("'threads'", "'vmVersion':'" + jvm + "','threads'");
        assertThat(compare(file("a", on.apply("17")), file("b", on.apply("25"))).err())
                .contains("differ in JVM: 17 in the base, 25 in the new");

        Path stored = Path.of("src/test/resources/released/run-inference");
        FileUtils.copyDirectory(stored.toFile(), folder.resolve("moved").toFile());
        Files.writeString(
                folder.resolve("moved/run.json"),
                Files.readString(stored.resolve("run.json"))
                        .replace("AMD EPYC", "Other")
                        .replace("bf16", "f32"));
        ChildJvm.Exit exit = compare(stored.toString(), folder.resolve("moved").toString());
        assertThat(exit.err()).contains("differ in CPU");
        assertThat(exit.out()).contains("precision was bf16 and is now f32");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'budgets': {'p99': '693ms', 'perCameraP95': '167ms', 'bytesPerCall': 48} | 0 | unchanged
            'budgets': {'p99': '0.5s'}                                | 1 | p99 is 693 ms, over its budget of 500 ms
            'budgets': {'perCameraP50': '80ms'}                       | 1 | p50 for each camera is 87.6 ms, over its budget of 80 ms
            'budgets': {'bytesPerCall': '40 B'}                       | 1 | The allocation of a call is 48 B
            'budgets': {'perCameraP50': '87.62ms'}                    | 1 | is 87.63 ms, over its budget of 87.62 ms
            'params': {'batch': 8}, 'budgets': {'p99': '1ms'}         | 3 | covers no case
            'budgets': {'p98': '1ms'}                                 | 2 | Did you mean
            """)
    void aProfileSetsBudgets(String rule, int status, String expected) throws IOException {
        String sampled = JmhFiles.sampled(JmhFiles.INFER, "'batch':'4'", 700);
        String results = file("a", allocating(sampled, 48));
        ChildJvm.Exit exit =
                compare(results, results, "--suspects-only", "--profile", profile("'include': 'infer', " + rule));
        assertThat(exit.status()).isEqualTo(status);
        assertThat(exit.out() + exit.err()).contains(expected.replace("unchanged", "\"brokenBudgets\" : [ ]"));
    }

    @Test
    void aBudgetThatCannotBeCheckedFails() throws IOException {
        String results = file("a", average("", 1), JmhFiles.sampled("a.B.d", "", 20));
        ChildJvm.Exit exit =
                compare(results, results, "--profile", profile("'include': 'B', 'budgets': {'p99': '1h'}"));
        assertThat(exit.out()).contains("no single calls", "needs 662 samples and has 20");
        assertThat(exit.status()).isEqualTo(3);
        assertThat(compare(results, results, "--allow-undecided", "--profile", folder + "/profile.json")
                        .status())
                .isEqualTo(3);
    }

    @Test
    void aProfileSetsThresholdsByBenchmark() throws IOException {
        String base = file("a", average("'n':'1'", 1), average("'n':'2'", 1));
        String next = file("b", average("'n':'1'", 2.1), average("'n':'2'", 2.1));
        assertThat(verdicts(compare(
                        base, next, "--profile", profile("'include': 'B', 'params': {'n': 2}, 'threshold': '120%'"))))
                .containsExactly("regressed", "unchanged");
    }

    @Test
    void namesStayTextInJunitAndMarkdown() throws Exception {
        String params = "'n':'<b>&\\'|\\u0001'";
        String base = file("a", average(params, 1), average("'n':'2'", 1));
        String next = file("b", average(params, 2), average("'n':'2'", 1));
        Element suite = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(tensormark("compare", base, next, "--format", "junit")
                        .out()
                        .getBytes(UTF_8)))
                .getDocumentElement();
        assertThat(suite.getAttribute("tests") + " " + suite.getAttribute("failures"))
                .isEqualTo("2 1");
        assertThat(((Element) suite.getElementsByTagName("testcase").item(0)).getAttribute("name"))
                .isEqualTo("c avgt n=<b>&\"|\\u0001");
        assertThat(tensormark("compare", base, next, "--format", "markdown").out())
                .contains("Failed: 1 regressed, 1 unchanged", "n=\\<b\\>\\&\"\\|", "+100.0%");
    }

    @Test
    void aSecondOrThirdBaselineDoesNotHideWhatOneAloneShows() throws IOException {
        Files.createDirectory(folder.resolve("base"));
        String doubled = file("new", average("", 200));
        for (double score : new double[] {100, 103, 97}) {
            file("base/" + score, average("", score));
            assertThat(verdicts(compare(folder.resolve("base").toString(), doubled)))
                    .containsExactly("regressed");
        }
    }

    @Test
    void twoBaselinesThatAgreeByLuckDoNotMakeDriftARegression() throws IOException {
        Files.createDirectory(folder.resolve("base"));
        file("base/1", average("", 100));
        file("base/2", average("", 102));

        assertThat(verdicts(compare(folder.resolve("base").toString(), file("new", average("", 112)))))
                .containsExactly("inconclusive");
    }

    @Test
    void baselinesInNoKnownOrderRetireNothingAndThoseFurtherDownAreNamed() throws IOException {
        Files.createDirectories(folder.resolve("base/old"));
        String kept = average("'n':'1'", 1);
        file("base/3fa9c1e", kept, average("'n':'2'", 1));
        file("base/b07d2aa", kept);
        file("base/old/run1", kept);

        ChildJvm.Exit exit = compare(folder.resolve("base").toString(), file("new", kept));

        assertThat(verdicts(exit)).containsExactly("unchanged", "missing");
        assertThat(exit.err()).contains("not those further down");
    }

    @Test
    void optionsThatDifferOnlyWhereTheyAreMaskedGetAWarning() throws IOException {
        String entry = average("", 1).replace("'threads'", "'jvmArgs':['-Dsigning.key=k%d'],'threads'");

        assertThat(compare(file("a", entry.formatted(128)), file("b", entry.formatted(256)))
                        .err())
                .contains("JVM options differ");
    }

    @Test
    void aMetricThatOneSideLacksIsInconclusive() throws IOException {
        assertThat(verdicts(compare(
                        file("a", average("", 1)), file("b", allocating(average("", 1), 8)), "--metric", "allocation")))
                .containsExactly("unchanged", "inconclusive");
    }

    @Test
    void aScoreThatFallsToZeroOrLeavesTheRoughRangeRegressed() throws IOException {
        Path rough = Files.writeString(
                folder.resolve("rough.txt"),
                "Benchmark\u00a0 Mode  Cnt   Score   Error  Units\nB.c        avgt    5  ≈ 10⁻⁴          ms/op\n");

        assertThat(verdicts(compare(
                        file("a", steady("a.B.c", "thrpt", "", "ops/us", 0.0005)),
                        file("b", steady("a.B.c", "thrpt", "", "ops/us", 0)))))
                .containsExactly("regressed");
        assertThat(verdicts(compare(rough.toString(), file("c", average("", 5)))))
                .containsExactly("regressed");
        assertThat(verdicts(compare(rough.toString(), file("d", average("", 0.0004)))))
                .containsExactly("inconclusive");
    }

    @Test
    void aCaseThatTheBaseFailedPassesAndAnUncheckedBudgetIsNamed() throws IOException {
        Path whole = Path.of("src/test/resources/released/run-inference");
        RunFolder broken = new RunFolder(folder.resolve("broken"));
        FileUtils.copyDirectory(whole.toFile(), broken.path().toFile());
        RunRecord run = broken.readRecord();
        broken.write(run.withCase(0, run.cases().get(0).endedAs(CaseRecord.Status.FAILED, "boom")));

        ChildJvm.Exit exit = compare(broken.path().toString(), whole.toString(), "--allow-undecided");

        assertThat(verdicts(exit).get(0)).isEqualTo("added");
        assertThat(exit.status()).isZero();
        assertThat(compare(
                                whole.toString(),
                                broken.path().toString(),
                                "--profile",
                                profile("'include': 'infer', 'budgets': {'mean': '1h'}"))
                        .err())
                .containsPattern("infer.*: The mean budget was not checked: the case is failed");
    }

    @Test
    void onlyWhatTheLatestBaselineHasCanGoMissing() throws IOException {
        Files.createDirectory(folder.resolve("base"));
        String base = folder.resolve("base").toString();
        String kept = average("'n':'1'", 1);
        file("base/run9", kept, average("'n':'2'", 1));
        file("base/run10", kept);

        assertThat(verdicts(compare(base, file("new", kept)))).containsExactly("unchanged");
        file("base/run11", kept, average("'n':'2'", 1));
        assertThat(verdicts(compare(base, file("new", kept)))).containsExactly("unchanged", "missing");
    }

    @Test
    void aTreeOfModulesWithTheirLogsIsOneSuite() throws IOException {
        for (String side : List.of("base", "new")) {
            for (String module : List.of("cart", "search")) {
                Path results = Files.createDirectories(folder.resolve(side + "/" + module + "/build/results/jmh"));
                int score = side.equals("new") && module.equals("cart") ? 2 : 1;
                JmhFiles.write(results.resolve("results.json"), steady("a.B." + module, "avgt", "", "ms/op", score));
                Files.writeString(
                        results.resolve("human.txt"),
                        "Benchmark  Mode  Cnt   Score   Error  Units\nB." + module + "  avgt  5  " + score
                                + ".000 ± 0.1  ms/op\n");
                Files.writeString(results.resolve("gradle.log"), "BUILD SUCCESSFUL\n");
                Files.writeString(folder.resolve(side + "/" + module + "/package.json"), "{}");
            }
        }
        String[] sides = {
            folder.resolve("base").toString(), folder.resolve("new").toString()
        };

        assertThat(verdicts(compare(sides))).containsExactly("regressed", "unchanged");
        Files.writeString(folder.resolve("base/cart/build/results/jmh/results.json"), "[{\"jmhVersion\":");
        assertThat(compare(sides).err()).contains("ends too early");
    }

    @Test
    void aCsvThatMayBeCutInItsLastCellGetsAWarning() throws IOException {
        String text =
                "Benchmark,Mode,Threads,Samples,Score,Score Error (99.9%),Unit,Param: size\na.B.c,avgt,1,5,2.5,0.1,us/op,3";
        Path csv = folder.resolve("cut.csv");

        assertThat(tensormark("report", Files.writeString(csv, text).toString()).err())
                .contains("last line has no end", "size");
        assertThat(compare(csv.toString(), csv.toString()).err()).contains("last line has no end");
        assertThat(tensormark("report", Files.writeString(csv, text + "\n").toString())
                        .err())
                .isEmpty();
    }

    @Test
    void secretsAreInNoFormOfTheVerdicts() throws IOException {
        String base = file("a", average("", 1).replace("'threads'", "'jvmArgs':[],'threads'"));
        String next = file("b", average("", 1).replace("'threads'", "'jvmArgs':['-Dapi.token=made up'],'threads'"));

        for (String format : List.of("text", "markdown", "json", "junit", "html")) {
            ChildJvm.Exit exit = tensormark("compare", base, next, "--format", format);
            assertThat(exit.out() + exit.err()).contains("api.token").doesNotContain("made up", " up]");
        }
        assertThat(tensormark("report", next, "--format", "html").out())
                .contains("api.token")
                .doesNotContain("made up");
    }

    @Test
    void regressionsComeLargestFirst() throws IOException {
        String base = file("a", average("'n':'1'", 1), average("'n':'2'", 1));
        String next = file("b", average("'n':'1'", 2), average("'n':'2'", 3));

        assertThat(tensormark("compare", base, next).out()).containsSubsequence("n=2", "n=1");
    }

    @Test
    void allocationAndPercentilesGetVerdictsOnRequestAndANoteOtherwise() throws IOException {
        BiFunction<Integer, Integer, String> sampled = (slowest, bytes) -> JmhFiles.entry(
                        "a.B.c",
                        "sample",
                        "",
                        "ms/op",
                        1,
                        "'rawDataHistogram':["
                                + "[[[1,980],[%d,20]]],".formatted(slowest).repeat(4) + "]")
                .replace("'score':1.0", "'score':" + (980 + 20.0 * slowest) / 1000)
                .replace(
                        "'threads'",
                        "'secondaryMetrics':{'gc.alloc.rate.norm':{'score':%d,'scoreUnit':'B/op','rawData':[[%<d],[%<d]]}},'threads'"
                                .formatted(bytes));
        String base = file("a", sampled.apply(1, 0));
        String next = file("b", sampled.apply(3, 48));

        assertThat(compare(base, next).out())
                .contains("allocation went from about 0 to 48 B/op", "p99 went from 1 to 3 ms/op");
        assertThat(compare(base, next).status()).isZero();
        assertThat(verdicts(compare(base, next, "--metric", "p95,p99,allocation")))
                .containsExactly("unchanged", "regressed", "unchanged", "regressed");
        assertThat(compare(base, next, "--metric", "p98").err()).contains("Unknown metric");
    }

    @Test
    void aRenamedModelIsMatchedAndItsMemoryIsJudgedAndBudgeted() throws IOException {
        Path stored = Path.of("src/test/resources/released/run-workloads");
        Path other = folder.resolve("other");
        FileUtils.copyDirectory(stored.toFile(), other.toFile());
        for (String name : List.of("run.json", "jmh.json")) {
            Files.writeString(
                    other.resolve(name),
                    Files.readString(other.resolve(name))
                            .replace("\"metricgan\"", "\"v2.onnx\"")
                            .replaceAll("(\"maxResidentBytes\" : \\d+)", "$1\\0"));
        }

        ChildJvm.Exit exit = compare(
                stored.toString(),
                other.toString(),
                "--metric",
                "memory",
                "--profile",
                profile("'include': 'infer$', 'budgets': {'memory': '1GiB'}"));

        assertThat(cases(exit))
                .filteredOn(one -> one.get("benchmark").asText().endsWith("infer:memory"))
                .isNotEmpty()
                .allMatch(one -> one.get("verdict").asText().equals("regressed"));
        assertThat(cases(compare(stored.toString(), stored.toString(), "--metric", "memory,load")))
                .filteredOn(one -> one.get("benchmark").asText().contains(":"))
                .isNotEmpty()
                .allMatch(one -> one.get("verdict").asText().equals("unchanged"));
        assertThat(exit.out())
                .contains("and the new side v2.onnx", "over its budget of 1024 MiB")
                .doesNotContain("\"missing\"");
    }

    private static String average(String params, double score) {
        return steady("a.B.c", "avgt", params, "ms/op", score);
    }

    /** Five forks within 0.2% of the score. */
    private static String steady(String benchmark, String mode, String params, String unit, double score) {
        String forks = IntStream.rangeClosed(-2, 2)
                .mapToObj(i -> "[" + score * (1 + i / 1000.0) + "]")
                .collect(joining(","));
        return JmhFiles.entry(benchmark, mode, params, unit, score, "'rawData':[" + forks + "]");
    }

    private static String allocating(String entry, int bytes) {
        return entry.replace(
                "'threads'",
                "'secondaryMetrics':{'gc.alloc.rate.norm':{'score':" + bytes + ",'scoreUnit':'B/op'}},'threads'");
    }

    private String file(String name, String... entries) throws IOException {
        return JmhFiles.write(folder.resolve(name + ".json"), entries).toString();
    }

    private String profile(String rule) throws IOException {
        return Files.writeString(folder.resolve("profile.json"), ("{'gate': [{" + rule + "}]}").replace('\'', '"'))
                .toString();
    }

    private static ChildJvm.Exit compare(String... arguments) {
        return tensormark(ArrayUtils.insert(0, arguments, "compare", "--format", "json"));
    }

    private static JsonNode cases(ChildJvm.Exit exit) throws IOException {
        assertThat(exit.out()).as(exit.err()).isNotEmpty();
        return new ObjectMapper().readTree(exit.out()).get("cases");
    }

    private static List<String> verdicts(ChildJvm.Exit exit) throws IOException {
        return cases(exit).findValuesAsText("verdict");
    }
}
