package dev.tensormark.serve.input;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensormark.common.BadInputException;
import dev.tensormark.model.check.InferenceCase;
import dev.tensormark.model.sample.SamplePlan;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.graph.TestModels;
import dev.tensormark.serve.settings.EngineName;
import dev.tensormark.serve.settings.EngineOptions;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class InputPlanTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x:float32:1,3                                  |                          | 1  | x 1x3, standard normal
            x:float32:-1,3                                 |                          | 14 | x 14x3, standard normal
            x:float32:3,64,64                              |                          | 1  | x 3x64x64, standard normal
            x:float32:3,64,64                              | batch=3                  | 3  | x 3x64x64, standard normal
            x:float32:16000                                |                          | 1  | x 16000, standard normal
            x:float32:?                                    | shape=16000              | 1  | x 16000, standard normal
            x:float32:8,3,9,9                              |                          | 8  | x 8x3x9x9, standard normal
            size:float32:rows,2 image:float32:1,3,8,8      |                          | 1  | size 1x2, standard normal; image 1x3x8x8, standard normal
            size:float32:rows,2 image:float32:n,3,8,8      |                          | 14 | size 14x2, standard normal; image 14x3x8x8, standard normal
            image:float32:n,3,8,8 boxes:float32:count,4    | inputs=count=100         | 14 | image 14x3x8x8, standard normal; boxes 100x4, standard normal
            x:float32:1,1,4 past:float32:1,old,4           | inputs=old=0             | 1  | x 1x1x4, standard normal; past 1x0x4, standard normal
            x:float32:1,4 src_key_padding_mask:bool:1,4    |                          | 1  | x 1x4, standard normal; src_key_padding_mask 1x4, all 0
            x:float32:b,t,257                              | batch=2                  | 2  | x 2x63x257, standard normal
            x:uint8:time,batch,3                           | shape=9x3                | 14 | x 9x14x3, 0 to 255
            x:float16:samples_len                          | shape=80                 | 1  | x 80, standard normal
            x:float32:?                                    | shape=scalar             | 14 | x 14, standard normal
            x:float32:?,? h:float32:2,?,8 sr:int64:        | shape=512                | 14 | x 14x512, standard normal; h 2x14x8, standard normal; sr scalar, all 16000
            x:float32:?,4 h:float32:2,?,8                  | inputs=h=2x3x8;h=0       | 3  | x 3x4, standard normal; h 2x3x8, all 0
            ids:int64:batch,seq mask:bool:batch,seq        | inputs=SEQ=7;ids=5..9    | 14 | ids 14x7, 5 to 9; mask 14x7, all 1
            ids:int32:unk__1,unk__2 mask:int32:unk__3,unk__4 | shape=7                | 14 | ids 14x7, 0 to 1; mask 14x7, all 1
            on:bool: x:float32:n,?,2 lengths:int32:n       | shape=30x2 inputs=on=false | 14 | on scalar, all 0; x 14x30x2, standard normal; lengths 14, all 30
            """)
    void worksOutWhatIsNotGiven(String ports, String params, int batch, String inputs) {
        SamplePlan plan = plan(ports, params);
        assertThat(plan.describe()).isEqualTo(inputs);
        assertThat(plan.inputs().batch()).isEqualTo(batch);
        assertThat(SamplePlan.of(
                                ports(ports),
                                Map.of(),
                                InferenceCase.parse(paramsOf(plan)).settings(),
                                99)
                        .describe())
                .as("in the fork")
                .isEqualTo(inputs);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            x:float32:1,3                   | batch=14                 | Use -p batch=1, or leave batch unset
            x:float32:                      | batch=2                  | Use -p batch=1
            x:float32:?,3                   | shape=4                  | Use -p shape=3.
            x:float32:?,3                   | batch=2 inputs=x=5x3     | Use -p batch=5
            x:int64:batch,sequence          |                          | 'sequence' cannot be guessed. Use -p inputs=sequence=N
            x:float32:batch,3,h,w           |                          | Use -p 'inputs=h=N;w=N'
            x:float32:?,?                   |                          | axis 1 cannot be guessed. Use -p shape=N
            x:float32:None,3,None,None      |                          | Use -p shape=3xNxN
            x:float32:?                     |                          | Use -p shape=N
            x:float32:1 y:float32:?         |                          | Use -p 'inputs=y=[N]'
            x:float32:n,n                   | batch=2 shape=3          | Use -p batch=3
            x:float32:b,t                   | shape=3 inputs=t=4       | given both 4 and 3
            x:float32:?,?                   | shape=999999999          | over the limit
            state:float32:2                 | inputs=stat=0            | Did you mean 'state'?
            x:int8:2                        | inputs=x=300             | cannot take 300
            x:int64:2                       | inputs=x=0.5             | cannot take 0.5
            x:float32:2                     | inputs=x=2..1            | the lower first
            x:float32:2                     | inputs=x=1;x=2           | twice
            x:float32:2                     | inputs=128)              | JMH cuts -p values at commas
            x:float32:2                     | inputs=x=none.npy        | does not exist
            """)
    void refusesWithWhatToType(String ports, String params, String message) {
        assertThatThrownBy(() -> plan(ports, params))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @EnumSource(ElementType.class)
    void aRangeReachesBothEndsInEveryType(ElementType type) {
        Tensor tensor = plan("x:" + type + ":1,4000", "inputs=x=0..1")
                .makeTensors()
                .get(0)
                .get(0);
        DoubleSummaryStatistics values =
                IntStream.range(0, 4000).mapToDouble(tensor::get).summaryStatistics();
        assertThat(values.getMin()).isBetween(0.0, 0.01);
        assertThat(values.getMax()).isBetween(0.99, 1.0);
    }

    @Test
    void readsAnNpyFileInAnyLayout() throws IOException {
        for (String file : List.of(
                npy("<i2", "False", "2, 3", 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0),
                npy(">i2", "True", "2, 3", 0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 0, 6))) {
            SamplePlan plan = plan("x:int16:?,?", "inputs=x=" + file);
            assertThat(paramsOf(plan)).containsEntry("batch", "2").containsEntry("shape", "3");
            assertThat(IntStream.range(0, 6)
                            .mapToDouble(plan.makeTensors().get(0).get(0)::get))
                    .containsExactly(1.0, 2.0, 3.0, 4.0, 5.0, 6.0);
            assertThat(plan.sha256()).hasSize(64);
        }
    }

    @Test
    void refusesAnNpyFileThatDoesNotFit() {
        assertThatThrownBy(() -> plan("x:float32:1", "inputs=x=" + npy("|u1", "False", "1,")))
                .hasMessageContaining("holds uint8")
                .hasMessageContaining("astype('float32')");
        assertThatThrownBy(() -> plan("x:int8:?,2", "inputs=x=" + npy("|i1", "False", "3,", 1, 2, 3)))
                .hasMessageContaining("Use the shape Nx2");
        assertThatThrownBy(() -> plan("x:int8:3", "inputs=x=" + npy("|i1", "False", "3,", 1, 2)))
                .hasMessageContaining("truncated");
    }

    private String npy(String type, String fortran, String shape, int... bytes) throws IOException {
        String header = "{'descr': '" + type + "', 'fortran_order': " + fortran + ", 'shape': (" + shape + "), }\n";
        StringBuilder file = new StringBuilder("\u0093NUMPY\1\0" + (char) header.length() + "\0" + header);
        IntStream.of(bytes).forEach(value -> file.append((char) value));
        return Files.writeString(Files.createTempFile(folder, "input", ".npy"), file, StandardCharsets.ISO_8859_1)
                .toString();
    }

    private static SamplePlan plan(String ports, String params) {
        Map<String, String> given = new HashMap<>();
        Stream.of(StringUtils.split(requireNonNullElse(params, "")))
                .map(param -> param.split("=", 2))
                .forEach(pair -> given.put(pair[0], pair[1]));
        return SamplePlan.of(ports(ports), Map.of(), InferenceCase.parse(given).settings(), 14);
    }

    private static Map<String, String> paramsOf(SamplePlan plan) {
        return InferenceCase.parse(Map.of()).with(plan.inputs().settings()).toParams();
    }

    private static List<Port> ports(String text) {
        return Stream.of(StringUtils.split(text)).map(TestModels::port).toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    x:float32:1,2               | 3, 1, 2 |         | 1 2/3 4/5 6
    x:float32:1,2               | 3, 2    |         | 1 2/3 4/5 6
    x:float32:n,2               | 3, 2    | batch=2 | 1 2 5 6/3 4 1 2
    x:float16:2                 | 3, 2    |         | 1 2/3 4/5 6
    """)
    void stepsThroughSamplesOrRows(String port, String shape, String params, String calls) throws IOException {
        Path file = TestModels.npy(folder.resolve("all.npy"), shape, 1, 2, 3, 4, 5, 6);

        assertThat(values(plan(port, "inputs=x=each:" + file + " " + requireNonNullElse(params, ""))))
                .isEqualTo(calls);
    }

    @Test
    void takesTheArrayOfAnArchiveThatIsNamed() throws IOException {
        Path archive = folder.resolve("all.npz");
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(archive))) {
            for (String name : List.of("x", "other")) {
                out.putNextEntry(new ZipEntry(name + ".npy"));
                Files.copy(TestModels.npy(folder.resolve("one.npy"), "2, 1", name.length(), 7), out);
            }
        }

        assertThat(values(plan("x:float32:1", "inputs=x=each:" + archive))).isEqualTo("1/7");
        assertThat(values(plan("x:float32:2,1", "inputs=x=" + archive + ":other")))
                .isEqualTo("5 7");
        assertThatThrownBy(() -> plan("y:float32:1", "inputs=y=each:" + archive))
                .hasMessageContaining("It has: x, other");
    }

    @Test
    void refusesSamplesThatDoNotFit() throws IOException {
        Path two = TestModels.npy(folder.resolve("two.npy"), "2, 1", 1, 1e39);
        Path three = TestModels.npy(folder.resolve("three.npy"), "3, 1", 1, 2, 3);

        assertThatThrownBy(() -> plan("x:float32:1", "inputs=x=each:" + two).makeTensors())
                .hasMessageContaining("1.0E39, which does not fit");
        assertThatThrownBy(() -> plan("x:float32:1 y:float32:1", "inputs=x=each:" + two + ";y=each:" + three))
                .hasMessageContaining("2 for 'x' and 3 for 'y'");
        assertThatThrownBy(() -> plan("x:float32:1,4", "inputs=x=each:" + three))
                .hasMessageContaining("counts the samples");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    mix:float32:1,9 a_cache:float32:1,4 b_cache:float32:1,4 | enh:float32:1,9 b_cache_out:float32:1,4 a_cache_out:float32:1,4 | a_cache=previous:a_cache_out b_cache=previous:b_cache_out
    input:float32:?,? state:float32:2,?,8                   | output:float32:?,1 stateN:float32:?,?,?                         | state=previous:stateN
    x:float32:1,4 h0:float32:1,4 c0:float32:1,4             | y:float32:1,4 hn:float32:1,4 cn:float32:1,4                     | h0=previous:hn c0=previous:cn
    x:float32:1,4 memory:float32:1,7                        | y:float32:1,4 z:float32:1,7                                     | memory=previous:z
    x:float32:1,4 mask:float32:1,4                          | x_out:float32:1,4                                               |
    x:float32:1,4 past:float32:1,old                        | present:float32:1,total                                         |
    """)
    void proposesStateByNameTypeAndShape(String inputs, String outputs, String pairs) {
        assertThat(String.join(" ", StatePairs.propose(ports(inputs), ports(outputs))))
                .isEqualTo(requireNonNullElse(pairs, ""));
    }

    @Test
    void readsEngineOptionsInOneSpelling() {
        assertThat(EngineOptions.parse(" Spinning = FALSE; optimisation=Basic;"))
                .hasToString("optimization=basic;spinning=off");
        assertThat(EngineOptions.parse("spinning=off").obstacle(EngineName.OPENVINO))
                .contains("no option spinning");
        assertThat(EngineOptions.parse("NUM_STREAMS=1").obstacle(EngineName.OPENVINO))
                .isNull();
        assertThatThrownBy(() -> EngineOptions.parse("spining=off")).hasMessageContaining("Did you mean 'spinning'?");
        assertThatThrownBy(() -> EngineOptions.parse("INFERENCE_PRECISION_HINT=bf16"))
                .hasMessageContaining("-p precision");
    }

    private static String values(SamplePlan plan) {
        return plan.makeTensors().get(0).stream()
                .map(call -> IntStream.range(0, call.size())
                        .mapToObj(i -> String.valueOf((int) call.get(i)))
                        .collect(joining(" ")))
                .collect(joining("/"));
    }
}
