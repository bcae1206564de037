package dev.tensormark.workload.dataset;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tensormark.bench.DatasetBenchmark;
import dev.tensormark.testing.ChildJvm;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.openjdk.jmh.infra.Blackhole;

class DatasetWorkloadTest {
    @TempDir
    Path folder;

    static List<String> methods() {
        return List.of(
                "mapIdentity",
                "mapIdentityBatched",
                "mapNoOpBatched",
                "mapTokenize",
                "filter",
                "readingMap",
                "readingFilter");
    }

    @ParameterizedTest
    @MethodSource("methods")
    void eachCasePassesItsCheckAndKeepsOneResult(String method) {
        try (DatasetWorkload workload =
                DatasetWorkload.prepare(method, Map.of("rows", "2500", "text", "varied", "batch", "300"))) {
            Dataset first = workload.call(given -> {});
            assertThat(workload.call(given -> {}).rows()).isEqualTo(2500);
            assertThatThrownBy(first::rows).hasMessageContaining("closed");
        }
    }

    /** The fixture checks {@code call}, and JMH times the methods, which spell the same operations out. */
    @ParameterizedTest
    @MethodSource("methods")
    void eachBenchmarkMethodPassesItsCasesCheck(String name) throws ReflectiveOperationException {
        Method method = Stream.of(DatasetBenchmark.class.getMethods())
                .filter(one -> one.getName().equals(name))
                .findAny()
                .orElseThrow();
        try (DatasetWorkload workload = DatasetWorkload.prepare(name, Map.of("rows", "2500", "text", "varied"))) {
            Object fixture = method.getParameterTypes()[0].getConstructor().newInstance();
            FieldUtils.writeField(fixture, "workload", workload, true);
            FieldUtils.writeField(fixture, "input", workload.input(), true);
            FieldUtils.writeField(fixture, "options", workload.options(), true);
            Blackhole sink = new Blackhole(
                    "Today's password is swordfish. I understand instantiating Blackholes directly is dangerous.");
            Dataset output = (Dataset) method.invoke(new DatasetBenchmark(), fixture, sink);
            assertThatCode(() -> workload.checkOutput(output)).doesNotThrowAnyException();
            workload.discardResult();
            assertThatThrownBy(output::rows).hasMessageContaining("closed");
        }
    }

    @ParameterizedTest
    @EnumSource(Format.class)
    void everyFormatHoldsEveryValue(Format format) {
        assumeTrue(
                format.obstacle() == null || Boolean.getBoolean("tensormark.test.requireTensors"), format.obstacle());
        List<String> texts = TestData.texts(30);
        Queue<String> wrong = new ConcurrentLinkedQueue<>();
        try (Dataset input = Dataset.open(TestData.write(folder.resolve("in.arrow"), texts))) {
            for (Function<Float, Number> type : List.<Function<Float, Number>>of(
                    n -> n, Float::doubleValue, Float::intValue, Float::longValue, Float::byteValue)) {
                try (Dataset typed = input.mapRows(
                        row -> row.with("numbers", type.apply((Float) row.get("numbers"))), TestData.OPTIONS)) {
                    typed.mapBatches(
                                    batch -> {
                                        Object converted = format.convert(batch, "text", "numbers");
                                        for (int i = 0; i < batch.rows(); i++) {
                                            int row = ((Number) batch.column("numbers")
                                                            .getObject(i))
                                                    .intValue();
                                            if (((Number) format.valueAt(converted, "numbers", i)).doubleValue() != row
                                                    || (format.takesText()
                                                            && !format.valueAt(converted, "text", i)
                                                                    .equals(requireNonNullElse(texts.get(row), "")))) {
                                                wrong.add(typed.schema() + " row " + row);
                                            }
                                        }
                                        return null;
                                    },
                                    new Dataset.Options(3, 2, null))
                            .close();
                }
            }
        }
        assertThat(wrong).isEmpty();
    }

    @Test
    void theCheckNoticesAChangedValue() {
        DatasetCase settings = DatasetCase.parse(Map.of());
        try (Dataset input = Dataset.open(TestData.write(folder.resolve("in.arrow"), TestData.texts(30)));
                Dataset changed = input.mapRows(
                        row -> row.get("numbers").equals(29f) ? row.with("text", "other") : row, TestData.OPTIONS)) {
            assertThatThrownBy(() -> new DatasetCheck(settings, input).output(changed, false))
                    .hasMessageContaining("'text' changed");
        }
    }

    @Test
    @Tag("slow")
    void aUsersFileIsLabelledWithItsOwnRows() throws Exception {
        Path file = TestData.write(folder.resolve("my data.arrow"), TestData.texts(30));
        ChildJvm jvm = new ChildJvm(folder);
        ChildJvm.Exit run = jvm.tensormark(
                "run",
                "--tables",
                "Dataset.*(filter|NoOp)",
                "--profile",
                "smoke",
                "-p",
                "datasetFile=" + file,
                "-p",
                "format=table",
                "-p",
                "numberColumn=n");
        assertThat(run.out()).containsPattern("filter +30 ").contains("Unknown numberColumn 'n'");
        JsonNode times = new ObjectMapper()
                .readTree(folder.resolve("results/latest/benchmark_map_filter.json")
                        .toFile());
        assertThat(times).hasSize(10);
        assertThat(times.get("num examples").asInt()).isEqualTo(30);
        assertThat(times.get("filter").asDouble()).isPositive();
        assertThat(times.get("map no-op batched pandas").isNull()).isTrue();

        ChildJvm.Exit jmh = jvm.tensormark(
                "DatasetBenchmark.filter", "-p", "datasetFile=" + file, "-f", "1", "-wi", "0", "-i", "1", "-r", "10ms");
        assertThat(jmh.out()).contains("rows = 30,", "text = file,");
        assertThat(jvm.temporaryFolder().toFile().list()).noneMatch(name -> name.endsWith(".arrow"));
    }
}
