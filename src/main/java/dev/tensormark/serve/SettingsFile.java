package dev.tensormark.serve;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.JsonFiles;
import dev.tensormark.common.JsonInput;
import dev.tensormark.common.TextFiles;
import dev.tensormark.common.UserPaths;
import dev.tensormark.common.Values;
import dev.tensormark.common.facts.Facts;
import dev.tensormark.serve.graph.MetricGan;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.input.InputPlan;
import dev.tensormark.serve.settings.Preparation;
import dev.tensormark.serve.settings.Settings;
import dev.tensormark.serve.settings.SettingsDraft;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** The file in which {@code capacity} saves a model's setting for {@link Model#open}. */
public final class SettingsFile {
    private static final int FORMAT_VERSION = 1;
    private static final long MAX_MEBIBYTES = 1;

    record Content(
            @Nullable JsonNode formatVersion,
            @Nullable JsonNode description,
            @Nullable String model,
            @Nullable String engine,
            @Nullable String device,
            @Nullable String precision,
            @Nullable String threads,
            @Nullable String streams,
            @Nullable String shapes,
            @Nullable String options,
            @Nullable String inputs,
            @Nullable String besideOthers,
            @Nullable String batch,
            @Nullable String maxLength,
            @Nullable Map<String, String> pictures,
            @Nullable String tokenizer,
            @Nullable String truncate,
            @Nullable String delayMillis,
            @Nullable String queue,
            @Nullable String tolerance) {}

    private SettingsFile() {}

    /** The content for a benchmark's settings, as a file in this folder. It needs none of the benchmark's samples. */
    public static Map<String, Object> of(Settings settings, Path folder) {
        ModelFile model = ModelFile.orBuiltIn(settings.modelFile());
        InputPlan plan = InputPlan.of(model.inputs(), model.tableRows(), settings, 1);
        Preparation preparation = plan.settings().preparation();
        Map<String, Object> content = new LinkedHashMap<>();
        content.put("formatVersion", FORMAT_VERSION);
        content.put("model", settings.modelFile() == null ? MetricGan.NAME : pathFrom(folder, settings.modelFile()));
        content.put("engine", settings.engine().toString());
        content.put("device", settings.device());
        content.put("precision", settings.precision().toString());
        content.put("threads", Objects.toString(settings.threads(), Values.AUTO));
        content.put("streams", String.valueOf(settings.sharing().streams()));
        content.put("shapes", plan.settings().sizes().shapes().toString());
        content.put("options", settings.options().toString());
        content.put("inputs", plan.withoutSamples());
        if (settings.sharing().besideOthers()) {
            content.put("besideOthers", true);
        }
        if (!preparation.pictures().isEmpty()) {
            Map<String, String> pictures = new TreeMap<>();
            preparation.pictures().forEach((input, how) -> pictures.put(input, how.toString()));
            content.put("pictures", pictures);
        }
        if (preparation.tokenizer() != null) {
            content.put("batch", plan.batch());
            if (plan.lengthVaries()) {
                content.put("maxLength", plan.maxLength());
            }
            content.put("tokenizer", pathFrom(folder, preparation.tokenizer()));
            content.put("truncate", preparation.truncate());
        }
        return content;
    }

    /** Relative within a project, so that it can be moved as a whole. */
    private static String pathFrom(Path folder, Path model) {
        Path here = Path.of("").toAbsolutePath();
        Path from = folder.toAbsolutePath().normalize();
        Path to = model.toAbsolutePath().normalize();
        return from.startsWith(here) && to.startsWith(here)
                ? FilenameUtils.separatorsToUnix(from.relativize(to).toString())
                : UserPaths.withoutHome(to.toString());
    }

    static SettingsDraft read(Path file) {
        try (Reader in = TextFiles.open(file, MAX_MEBIBYTES)) {
            JsonInput json = new JsonInput(
                    file,
                    in,
                    JsonFiles.mapper()
                            .addModule(new SimpleModule()
                                    .addDeserializer(String.class, JsonInput.reader((key, value) -> scalar(value)))));
            Content content = json.bind(Content.class, FORMAT_VERSION);
            if (content.model == null || content.model.isBlank()) {
                throw json.refusal("/model", "it needs the path of a model, from this file's folder.");
            }
            SettingsDraft draft = new SettingsDraft();
            Facts.toMap(content)
                    .forEach((key, value) -> json.at("/" + key, () -> set(draft, key, value.toString(), file)));
            requireNonNullElse(content.pictures, Map.<String, String>of())
                    .forEach((input, how) -> json.at("/pictures/" + input, () -> draft.pictures(input, how)));
            return draft;
        } catch (IOException e) {
            throw JsonFiles.explain(file, e, "Correct its JSON, or run capacity again.");
        }
    }

    private static SettingsDraft set(SettingsDraft draft, String key, String value, Path file) {
        return switch (key) {
            case "model" -> Settings.parseModel(value) == null ? draft : draft.model(beside(file, value));
            case "tokenizer" -> draft.tokenizer(beside(file, value));
            case "formatVersion", "description", "pictures" -> draft;
            default -> draft.set(key, value);
        };
    }

    private static Path beside(Path file, String path) {
        return file.toAbsolutePath().resolveSibling(UserPaths.parse(path));
    }

    private static String scalar(JsonNode value) {
        if (!value.isValueNode()) {
            throw new BadInputException("it needs one text or number.");
        }
        return value.asText();
    }
}
