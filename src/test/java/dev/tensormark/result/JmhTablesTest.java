package dev.tensormark.result;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tensormark.testing.JmhFiles;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JmhTablesTest {
    private static final String TEXT = """
            Benchmark                  (kind)  (n)    Mode  Cnt     Score    Error   Units
            B.c                           a b   10   thrpt   10  1345.606 ± 12.913  ops/ms
            B.c:·gc.alloc.rate.norm       a b   10   thrpt   10    ≈ 10⁻⁴             B/op
            B.c:·gc.count                 a b   10   thrpt   10       ≈ 0           counts
            B.d                           N/A   20  sample  500     2.500 ±  0.100   us/op
            B.d:d·p0.99                   N/A   20  sample          9.000            us/op
            B.e                           N/A  N/A      ss         26.000            ms/op
            """;
    private static final String CSV = """
            "Benchmark","Mode","Threads","Samples","Score","Score Error (99.9%)","Unit","Param: kind"
            "a.B.c","thrpt",4,10,1345.606000,12.913000,"ops/ms","a, b"
            "a.B.c:·gc.count","thrpt",4,10,7.000000,NaN,"counts","a, b"
            "a.B.d","avgt",1,1,2.500000,NaN,"us/op",
            """;

    @TempDir
    Path folder;

    @Test
    void readsATextTable() throws IOException {
        List<Measurement> read = read(TEXT, UTF_8);
        assertThat(read)
                .extracting(one -> one.id().benchmark()
                        + one.id().params()
                        + one.primary().score()
                        + one.primary().unit())
                .containsExactly("B.c{kind=a b, n=10}1345.606ops/ms", "B.d{n=20}2.5us/op", "B.e{}26.0ms/op");
        assertThat(read.get(0).secondary())
                .isEqualTo(Map.of(
                        "gc.alloc.rate.norm",
                        new Metric(1e-4, "B/op", true, List.of()),
                        "gc.count",
                        new Metric(0, "counts", true, List.of())));
        assertThat(read.get(1).secondary()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "[INFO] ",
                "[info] ",
                "\u001b[0m[\u001b[0minfo\u001b[0m] ",
                "2026-01-01T10:00:00.0000000Z ",
                "     [exec] "
            })
    void findsTheTableInALog(String prefix) throws IOException {
        String log = ("# JMH version: 1.37\nIteration   1: 3.264 ms/op\n\n" + TEXT
                        + "\nBenchmark result is saved to x.json\n")
                .lines()
                .map(line -> prefix + line + "\r\n")
                .collect(joining());
        assertThat(read(log, StandardCharsets.UTF_16)).isEqualTo(read(TEXT, UTF_8));
    }

    @Test
    void aLocaleChangesNothing() throws IOException {
        String commas = TEXT.replaceAll("(?<=\\d)\\.(?=\\d{3})", ",");
        assertThat(read(commas, UTF_8)).isEqualTo(read(TEXT, UTF_8));
        assertThat(read(TEXT.replace("1345.606", "١٣٤٥٫٦٠٦"), UTF_8)).isEqualTo(read(TEXT, UTF_8));
        assertThat(read(CSV.replaceAll("(\\d+)\\.(\\d{6})", "\"$1,$2\""), UTF_8))
                .isEqualTo(read(CSV, UTF_8));
        assertThat(read(
                        CSV.replaceAll(",(?! )", ";").replaceAll("(?<=\\d)\\.(?=\\d)", ","),
                        Charset.forName("windows-1252")))
                .isEqualTo(read(CSV, UTF_8));
    }

    @Test
    void readsCsv() throws IOException {
        List<Measurement> read = read(CSV, UTF_8);
        assertThat(read)
                .extracting(Measurement::id)
                .containsExactly(
                        new CaseId("a.B.c", "thrpt", 4, Map.of("kind", "a, b")),
                        new CaseId("a.B.d", "avgt", 1, Map.of()));
        assertThat(read.get(0).primary().score()).isEqualTo(1345.606);
        assertThat(read.get(0).secondary()).containsOnlyKeys("gc.count");
    }

    @Test
    void aMarkThatCouldMeanThousandsIsRefusedUnlessTheFileSettlesIt() throws IOException {
        assertThat(read(CSV.replace("1345.606000", "\"1,345\""), UTF_8)
                        .get(0)
                        .primary()
                        .score())
                .isEqualTo(1345);
        String alone = CSV.lines().findFirst().orElseThrow() + "\na.B.c,avgt,1,1,\"1,345\",NaN,us/op,\n";
        assertThatThrownBy(() -> read(alone, UTF_8)).hasMessageContainingAll("line 2", "thousands or decimals");
    }

    @Test
    void aRowCutAtAnyPlaceIsRefusedWithItsLine() {
        for (String table : List.of(TEXT.strip(), CSV.strip())) {
            for (int length = table.lastIndexOf('\n') + 2; length < table.length(); length++) {
                String cut = table.substring(0, length);
                // Early versions of JMH wrote a single shot's unit without "/op".
                if (!cut.endsWith(" ms")) {
                    assertThatThrownBy(() -> read(cut, UTF_8), "%s", cut)
                            .hasMessageContaining("line " + table.lines().count());
                }
            }
        }
    }

    @Test
    void aModeThatContradictsItsUnitIsRefusedInEveryForm() {
        String json = "["
                + JmhFiles.entry("a.B.c", "thrpt", "", "ms/op", 1, "'rawData':[]")
                        .replace('\'', '"') + "]";
        for (String content : List.of(json, CSV.replace("ops/ms", "ms/op"), TEXT.replace("ops/ms", " ms/op"))) {
            assertThatThrownBy(() -> read(content, UTF_8)).hasMessageContaining("mode thrpt but the unit ms/op");
        }
    }

    @Test
    void aHistogramOfManyValuesStaysSortedAndCounted() {
        Histogram.Builder builder = new Histogram.Builder();
        SortedMap<Double, Long> expected = new TreeMap<>();
        new Random(3).ints(500_000, 0, 400_000).forEach(value -> {
            builder.add(value, 2);
            expected.merge((double) value, 2L, Long::sum);
        });
        Histogram built = builder.build();
        assertThat(built.values())
                .isEqualTo(
                        expected.keySet().stream().mapToDouble(value -> value).toArray());
        assertThat(built.counts())
                .isEqualTo(expected.values().stream().mapToLong(count -> count).toArray());
    }

    /** Other people's real files, where they are at hand. */
    @ParameterizedTest
    @CsvSource({
        "old-pair-a.json, 2, 1001",
        "old-pair-b.json, 2, 2001",
        "v121-threads4.json, 6, 6788595",
        "v123-mixed-threads.json, 2, 23.4",
        "v137-sbt-pair-before.json, 9, 335.1",
        "v137-sbt-pair-after.json, 9, 61.1",
        "table-gc.txt, 3, 1345.606"
    })
    void readsRealFiles(String name, int cases, double firstScore) {
        String real = System.getProperty("tensormark.test.jmhResults");
        assumeTrue(real != null, "needs -Dtensormark.test.jmhResults=DIR");
        Path file = Path.of(real, name);
        List<Measurement> read = Results.read(file).measurements();
        assertThat(read).hasSize(cases);
        assertThat(read.get(0).primary().score()).isCloseTo(firstScore, within(firstScore / 400));
    }

    private List<Measurement> read(String content, Charset charset) throws IOException {
        return Results.read(Files.writeString(folder.resolve("result"), content, charset))
                .measurements();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-32LE", "windows-1252"})
    void anEncodingWithoutAMarkChangesNothing(String encoding) throws IOException {
        String csv = CSV.replace("us/op", "µs/op").replace("a, b", "é ±");
        assertThat(read(csv, Charset.forName(encoding))).isEqualTo(read(csv, UTF_8));
    }

    @Test
    void anEndlessLineIsPassedOverAndAnEndlessCellIsRefused() throws IOException {
        assertThat(read("x".repeat(300_000) + "\r" + TEXT, UTF_8)).isEqualTo(read(TEXT, UTF_8));
        assertThat(read("a \"log line\n\n" + CSV, UTF_8)).isEqualTo(read(CSV, UTF_8));
        assertThatThrownBy(() -> read("\n" + CSV + "\"" + "x\n".repeat(1 << 20), UTF_8))
                .hasMessageContainingAll("line 6", "never closed");
    }
}
