package dev.tensormark.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.JsonFiles;
import dev.tensormark.common.JsonInput;
import dev.tensormark.common.TextFiles;
import dev.tensormark.common.UserPaths;
import dev.tensormark.common.Values;
import dev.tensormark.common.facts.Facts;
import dev.tensormark.workload.inference.input.CameraCase;
import dev.tensormark.workload.inference.input.InferenceCase;
import dev.tensormark.workload.inference.input.InputPlan;
import dev.tensormark.workload.inference.model.MetricGan;
import dev.tensormark.workload.inference.model.ModelFile;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.BooleanUtils;
import org.jspecify.annotations.Nullable;

/** The file in which {@code capacity} saves a model's setting for {@link Model#open}. */
public final class SettingsFile {
    private static final int FORMAT_VERSION = 1;
    private static final long MAX_MEBIBYTES = 1;
    private static final List<String> KEYS =
            List.of("engine", "device", "precision", "threads", "streams", "shapes", "options");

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
            @Nullable String besideOthers) {}

    private SettingsFile() {}

    /** The content for a benchmark's parameters, as a file in this folder. */
    public static Map<String, Object> of(Map<String, String> params, boolean besideOthers, Path folder) {
        InferenceCase settings = InferenceCase.parse(params);
        ModelFile model = ModelFile.orBuiltIn(settings.modelFile());
        Map<String, Object> content = new LinkedHashMap<>();
        content.put("formatVersion", FORMAT_VERSION);
        content.put("model", settings.modelFile() == null ? MetricGan.NAME : pathFrom(folder, settings.modelFile()));
        KEYS.stream().filter(params::containsKey).forEach(key -> content.put(key, params.get(key)));
        content.put(
                "inputs",
                InputPlan.of(model.inputs(), model.tableRows(), settings, 1).withoutSamples());
        if (besideOthers) {
            content.put(CameraCase.BESIDE_OTHERS, true);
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

    /** As a benchmark's parameters, each of which has been checked by itself. */
    static Map<String, String> read(Path file) {
        try (Reader in = TextFiles.open(file, MAX_MEBIBYTES)) {
            JsonInput json = new JsonInput(
                    file,
                    in,
                    JsonFiles.mapper()
                            .addModule(new SimpleModule()
                                    .addDeserializer(String.class, JsonInput.reader((key, value) -> scalar(value)))));
            Map<String, String> params = new TreeMap<>();
            Facts.toMap(json.bind(Content.class, FORMAT_VERSION))
                    .forEach((key, value) -> params.put(key, value.toString()));
            params.keySet().removeAll(Set.of("formatVersion", "description"));
            String model = params.getOrDefault("model", "");
            if (model.isBlank()) {
                throw json.refusal("/model", "it needs the path of a model, from this file's folder.");
            }
            params.forEach((key, value) -> json.at("/" + key, () -> InferenceCase.parse(Map.of(key, value))));
            params.put(
                    "model",
                    Values.fold(model).equals(MetricGan.NAME)
                            ? model
                            : file.toAbsolutePath()
                                    .resolveSibling(UserPaths.parse(model))
                                    .toString());
            Boolean beside = BooleanUtils.toBooleanObject(
                    params.getOrDefault(CameraCase.BESIDE_OTHERS, "false").strip());
            if (beside == null) {
                throw json.refusal("/" + CameraCase.BESIDE_OTHERS, "it must be true or false.");
            }
            if (!beside) {
                params.remove(CameraCase.BESIDE_OTHERS);
            }
            return params;
        } catch (IOException e) {
            throw JsonFiles.explain(file, e, "Correct its JSON, or run capacity again.");
        }
    }

    private static String scalar(JsonNode value) {
        if (!value.isValueNode()) {
            throw new BadInputException("it needs one text or number.");
        }
        return value.asText();
    }
}
