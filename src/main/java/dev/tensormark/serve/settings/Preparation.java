package dev.tensormark.serve.settings;

import dev.tensormark.serve.picture.PicturePreparation;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How pictures and texts become a model's inputs.
 *
 * @param pictures by the name of the input
 * @param tokenizer a {@code tokenizer.json}, or null if the model is given no texts
 * @param truncate whether a text with too many tokens is cut to the limit, and not refused
 */
public record Preparation(
        Map<String, PicturePreparation> pictures, @Nullable Path tokenizer, boolean truncate) {

    public Preparation {
        pictures = Map.copyOf(pictures);
    }
}
