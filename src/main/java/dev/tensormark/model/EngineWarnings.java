package dev.tensormark.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import ai.onnxruntime.OrtException;
import dev.tensormark.common.Jvm;
import dev.tensormark.common.Quantities;
import dev.tensormark.common.SecondJvm;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.serve.engine.OnnxRuntimeEngine;
import dev.tensormark.serve.openvino.OpenVinoCore;
import dev.tensormark.serve.settings.EngineName;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What the engines say while they load a model. They write it straight to the process's streams, so a second JVM loads it. */
public final class EngineWarnings {
    private static final Duration LIMIT = Duration.ofMinutes(10);
    private static final Pattern COLOUR = Pattern.compile("\\e\\[[0-9;]*m");

    /** The groups are the engine's name, the place in its source, and the text. OpenVINO gives only the last. */
    private static final Pattern LINE =
            Pattern.compile("(?:\\[W:(onnxruntime):[^,]*, ([^]]*)]|\\[ ?WARN(?:ING)? ?])\\s*(.+)");

    private EngineWarnings() {}

    /** The first of so many that came from one place. */
    public record Warning(String engine, String text, int count) {}

    public static List<Warning> of(Path model) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        String name = model.toString();
        try {
            if (SecondJvm.run(Jvm.plain(), noReply -> load(Path.of(name)), LIMIT, printed)
                    .timedOut()) {
                throw new WorkloadException("The engines did not load the model in " + Quantities.format(LIMIT) + ".");
            }
        } catch (IOException e) {
            throw new WorkloadException("The engines' warnings could not be read: " + e.getMessage());
        }
        // On Windows, ONNX Runtime writes wide characters.
        return foundIn(printed.toString(UTF_8).replace("\0", ""));
    }

    static List<Warning> foundIn(String printed) {
        Map<String, Warning> byPlace = new LinkedHashMap<>();
        LINE.matcher(COLOUR.matcher(printed).replaceAll(""))
                .results()
                .forEach(line -> byPlace.merge(
                        requireNonNullElse(line.group(2), line.group(3)),
                        new Warning(
                                requireNonNullElse(line.group(1), EngineName.OPENVINO.toString()),
                                line.group(3).strip(),
                                1),
                        (first, later) -> new Warning(first.engine, first.text, first.count + 1)));
        return List.copyOf(byPlace.values());
    }

    /** Runs in the second JVM. Why an engine cannot load the model is told elsewhere. */
    private static void load(Path model) {
        try {
            OnnxRuntimeEngine.loadAloud(model);
        } catch (OrtException | UnavailableException e) {
            // The other engine may still load it.
        }
        try (OpenVinoCore core = OpenVinoCore.create()) {
            core.compile(model, List.of(), Map.of(), "CPU", Map.of()).close();
        }
    }
}
