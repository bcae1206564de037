package dev.tensormark.model.check;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.UserPaths;
import dev.tensormark.common.Values;
import dev.tensormark.model.compare.NamedScore;
import dev.tensormark.serve.graph.MetricGan;
import dev.tensormark.serve.settings.Settings;
import dev.tensormark.serve.settings.SettingsDraft;
import dev.tensormark.serve.settings.Sizes;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of one inference case, read and checked.
 *
 * @param referenceFile the model to check against, or null for the model itself
 * @param score {@code auto} for none, a {@link NamedScore}, or a command
 */
public record InferenceCase(Settings settings, @Nullable Path referenceFile, String score) {
    /** A name among the parameters of a model that shares the cores with other models. */
    public static final String BESIDE_OTHERS = "besideOthers";

    private static final Set<String> SETTINGS = Set.of(
            "engine", "device", "batch", "shape", "threads", "precision", "shapes", "inputs", "options", "streams");

    public static InferenceCase parse(Map<String, String> params) {
        SettingsDraft draft = new SettingsDraft()
                .model(Settings.parseModel(params.getOrDefault("model", MetricGan.NAME)))
                .set(BESIDE_OTHERS, String.valueOf(params.containsKey(BESIDE_OTHERS)));
        Values.only(SETTINGS, params).forEach(draft::set);
        return new InferenceCase(
                draft.toSettings(),
                parseReference(params.getOrDefault("reference", Values.AUTO)),
                parseScore(params.getOrDefault("score", Values.AUTO)));
    }

    /** The values in their usual spelling, without {@code streams}, which only some benchmarks take. */
    public Map<String, String> toParams() {
        Sizes sizes = settings.sizes();
        Map<String, String> params = new TreeMap<>();
        params.put("engine", settings.engine().toString());
        params.put("device", settings.device());
        params.put("batch", Objects.toString(sizes.batch(), Values.AUTO));
        params.put("shape", sizes.shape() == null ? Values.AUTO : Sizes.spell(sizes.shape()));
        params.put("inputs", sizes.inputs());
        params.put("threads", Objects.toString(settings.threads(), Values.AUTO));
        params.put("precision", settings.precision().toString());
        params.put("shapes", sizes.shapes().toString());
        params.put("model", settings.modelFile() == null ? MetricGan.NAME : spell(settings.modelFile()));
        params.put("reference", referenceFile == null ? Values.AUTO : spell(referenceFile));
        params.put("options", settings.options().toString());
        params.put("score", score);
        return params;
    }

    /** Null for the built-in model. */
    public @Nullable Path modelFile() {
        return settings.modelFile();
    }

    public InferenceCase with(Settings other) {
        return new InferenceCase(other, referenceFile, score);
    }

    private static String parseScore(String text) {
        String word = Values.fold(text);
        return word.isEmpty() || word.equals(Values.AUTO)
                ? Values.AUTO
                : NamedScore.parse(text).map(NamedScore::toString).orElseGet(() -> UserPaths.withoutHome(text.strip()));
    }

    private static @Nullable Path parseReference(String text) {
        if (text.isBlank() || Values.fold(text).equals(Values.AUTO)) {
            return null;
        }
        // The built-in model's file is made only in a process that needs it.
        return requireNonNullElse(Settings.parseModel(text), Path.of(MetricGan.NAME));
    }

    private static String spell(Path file) {
        return UserPaths.withoutHome(file.toString());
    }
}
