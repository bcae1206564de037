package dev.tensormark.workload.dataset;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tensormark.common.Values;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A WordPiece tokenizer with bert-base-cased's pipeline and vocabulary size, whose words are those of the generated text. */
final class GeneratedTokenizer {
    static final int VOCABULARY_SIZE = 28_996;

    private static final List<String> SPECIAL = List.of("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]");

    private GeneratedTokenizer() {}

    static boolean isNamedBy(String name) {
        return Values.fold(name).equals(Values.GENERATED);
    }

    static String json() {
        Set<String> vocabulary = new LinkedHashSet<>(SPECIAL);
        Stream.concat(IntStream.rangeClosed('!', '~').mapToObj(Character::toString), Words.SYLLABLES.stream())
                .forEach(piece -> vocabulary.addAll(List.of(piece, "##" + piece)));
        // Whole, as they are in BERT, so that the sentence gives as many tokens.
        vocabulary.addAll(List.of(StringUtils.split(Words.SENTENCE, " .")));
        for (int rank = 0; vocabulary.size() < VOCABULARY_SIZE; rank++) {
            vocabulary.add(Words.word(rank));
        }

        ObjectNode root = new ObjectMapper().createObjectNode().put("version", "1.0");
        SPECIAL.forEach(token -> root.withArrayProperty("added_tokens")
                .addObject()
                .put("id", SPECIAL.indexOf(token))
                .put("content", token)
                .put("special", true)
                .put("single_word", false)
                .put("lstrip", false)
                .put("rstrip", false)
                .put("normalized", false));
        root.putObject("normalizer")
                .put("type", "BertNormalizer")
                .put("clean_text", true)
                .put("handle_chinese_chars", true)
                .put("lowercase", false);
        root.putObject("pre_tokenizer").put("type", "BertPreTokenizer");
        ObjectNode ends = root.putObject("post_processor").put("type", "BertProcessing");
        ends.putArray("cls").add("[CLS]").add(SPECIAL.indexOf("[CLS]"));
        ends.putArray("sep").add("[SEP]").add(SPECIAL.indexOf("[SEP]"));
        ObjectNode ids = root.putObject("model")
                .put("type", "WordPiece")
                .put("unk_token", "[UNK]")
                .put("continuing_subword_prefix", "##")
                .put("max_input_chars_per_word", 100)
                .putObject("vocab");
        vocabulary.forEach(token -> ids.put(token, ids.size()));
        return root.toString();
    }
}
