package dev.tensormark.model.sample;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensormark.common.BadInputException;
import dev.tensormark.model.check.InferenceCase;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.graph.TextModels;
import dev.tensormark.testing.NeedsOnnxRuntime;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@NeedsOnnxRuntime
class TextsTest {
    @TempDir
    Path folder;

    private SamplePlan plan(String entry, String... more) throws IOException {
        Path file = TextModels.write(folder);
        Map<String, String> params = new HashMap<>(Map.of(
                "model",
                file.toString(),
                "inputs",
                entry.replace("FILE", folder.resolve("texts.txt").toString())));
        Stream.of(more)
                .forEach(pair ->
                        params.put(StringUtils.substringBefore(pair, "="), StringUtils.substringAfter(pair, "=")));
        ModelFile model = ModelFile.read(file);
        return SamplePlan.of(
                model.inputs(), model.tableRows(), InferenceCase.parse(params).settings(), 2);
    }

    private static List<String> calls(List<Tensor> input) {
        return input.stream()
                .map(call -> call.shape() + ": "
                        + IntStream.range(0, call.size())
                                .mapToObj(i -> String.valueOf(call.label(i)))
                                .collect(joining()))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16", "x-UTF-16LE-BOM"})
    void aCallIsAsLongAsItsLongestText(String charset) throws IOException {
        Files.writeString(folder.resolve("texts.txt"), "a\r\nb b b\r\n \r\nc c\r\nd", Charset.forName(charset));

        SamplePlan plan = plan("input_ids=text:FILE");

        assertThat(calls(plan.makeTensors().get(0))).containsExactly("2x2: 1033", "2x3: 222400");
        assertThat(calls(plan.makeTensors().get(1))).containsExactly("2x2: 1011", "2x3: 111100");
        assertThat(plan.describe()).isEqualTo("4 texts from texts.txt, of 1 to 3 tokens and 2 on average");
        assertThat(plan.isGenerated()).isFalse();
    }

    @Test
    void aLongTextIsRefusedOrCut() throws IOException {
        Files.writeString(folder.resolve("texts.txt"), "a\n\nb b b\n");

        assertThatThrownBy(plan("input_ids=text:FILE", "shape=2")::makeTensors)
                .hasMessageContaining("line 3: The text has 3 tokens, and the limit is 2");
        assertThat(calls(plan("input_ids=text:FILE:truncate", "shape=2")
                        .makeTensors()
                        .get(0)))
                .containsExactly("2x2: 1022");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            input_ids=text:missing.txt           | missing.txt is no file
            attention_mask=text:FILE             | Give the texts to 'input_ids'
            input_ids=text:FILE:tokenizer=x.json | x.json does not exist
            input_ids=text:FILE:truncate=9       | truncate takes no value
            input_ids=text:FILE                  | holds no text
            """)
    void wrongEntriesAreNamed(String entry, String message) throws IOException {
        Files.writeString(folder.resolve("texts.txt"), "\n");

        assertThatThrownBy(() -> plan(entry).makeTensors())
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }
}
