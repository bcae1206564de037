package dev.tensormark.workload.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tensormark.common.BadInputException;
import dev.tensormark.serve.text.TokenizerFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokenizerTest {
    @TempDir
    Path folder;

    @Test
    void theGeneratedOneHasBertsSizeAndSplitsTheSentenceAsBertDoes() throws IOException {
        assertThat(new ObjectMapper().readTree(GeneratedTokenizer.json()).at("/model/vocab"))
                .hasSize(28_996);
        List<Object> ids = encode("generated", "input_ids", Words.SENTENCE, "", null, "😀");
        assertThat((List<?>) ids.get(0)).hasSize(12);
        assertThat(ids.subList(1, 4)).containsExactly(List.of(2, 3), null, List.of(2, 1, 3));
        assertThat(encode("generated", "attention_mask", null, null)).containsExactly(null, null);
    }

    /** The expected ids are those of Python's tokenizers package. */
    @Test
    void agreesWithBertBaseCased() throws IOException {
        String bert = System.getProperty("tensormark.test.bert");
        assumeTrue(bert != null, "needs -Dtensormark.test.bert=FILE");
        assertThat(encode(bert, "input_ids", Words.SENTENCE, "Café naïve", "中文 😀", ""))
                .containsExactly(
                        List.of(101, 1109, 1353, 5583, 19570, 1108, 12283, 2698, 1165, 7964, 119, 102),
                        List.of(101, 21036, 9468, 28203, 2707, 102),
                        List.of(101, 980, 1030, 100, 102),
                        List.of(101, 102));
    }

    @Test
    void aFilesOwnPaddingAndTruncationAreSwitchedOff() throws IOException {
        String settings =
                "{'truncation':{'max_length':4,'strategy':'LongestFirst','stride':0},'padding':{'strategy':{'Fixed':4},"
                        + "'direction':'Right','pad_id':0,'pad_type_id':0,'pad_token':'[PAD]'},";
        Files.writeString(
                folder.resolve("tokenizer.json"),
                "\uFEFF" + settings.replace('\'', '"')
                        + GeneratedTokenizer.json().substring(1));
        assertThat(encode(folder.toString(), "attention_mask", "", "a b c d")).hasToString("[[1,1], [1,1,1,1,1,1]]");
    }

    @Test
    void findsAModelInTheCacheOrSaysHowToGetIt() throws IOException {
        Path model = folder.resolve("hub/models--some--bert");
        Files.writeString(Files.createDirectories(model.resolve("refs")).resolve("main"), "abc\n");
        Path file = Files.createFile(
                Files.createDirectories(model.resolve("snapshots/abc")).resolve("tokenizer.json"));
        Map<String, String> environment = Map.of("HF_HOME", folder.toString());
        assertThat(TokenizerFiles.locate("some/bert", environment)).isEqualTo(file);
        assertThatThrownBy(() -> TokenizerFiles.locate("bert-base-cased", environment))
                .hasMessageContaining("hf download bert-base-cased tokenizer.json");
        assertThatThrownBy(() -> Tokenizer.open(file.toString()))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("not a tokenizer");
    }

    private List<Object> encode(String name, String column, String... texts) throws IOException {
        try (Tokenizer tokenizer = Tokenizer.open(name);
                Dataset input = Dataset.open(TestData.write(folder.resolve("in.arrow"), Arrays.asList(texts)));
                Dataset output = input.mapBatches(batch -> tokenizer.encode(batch, "text"), TestData.OPTIONS)) {
            assertThat(TestData.column(output, "text")).containsExactly((Object[]) texts);
            return TestData.column(output, column);
        }
    }
}
