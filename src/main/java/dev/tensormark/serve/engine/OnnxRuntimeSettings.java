package dev.tensormark.serve.engine;

import static java.util.Objects.requireNonNullElse;

import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.OrtSession.SessionOptions.OptLevel;
import ai.onnxruntime.providers.OrtCUDAProviderOptions;
import dev.tensormark.common.Shape;
import dev.tensormark.common.facts.EngineRecipe;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.settings.EngineOptions;
import dev.tensormark.serve.settings.Settings;
import dev.tensormark.serve.settings.ShapeMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.text.StringEscapeUtils;

/**
 * A session's options, both to apply and to show as code, so that the two cannot differ.
 *
 * @param dimensions the sizes of the free axes that are fixed, by name
 */
record OnnxRuntimeSettings(
        int threads, OptLevel level, Map<String, String> entries, Map<String, Long> dimensions, boolean cuda) {
    private static final Map<String, OptLevel> LEVELS =
            Map.of("none", OptLevel.NO_OPT, "basic", OptLevel.BASIC_OPT, "extended", OptLevel.EXTENDED_OPT);

    static OnnxRuntimeSettings plain(int threads, boolean cuda) {
        return new OnnxRuntimeSettings(threads, OptLevel.ALL_OPT, Map.of(), Map.of(), cuda);
    }

    static OnnxRuntimeSettings unoptimized(int threads) {
        return new OnnxRuntimeSettings(threads, OptLevel.NO_OPT, Map.of(), Map.of(), false);
    }

    static OnnxRuntimeSettings of(Settings settings, List<Port> ports, List<Shape> shapes) {
        Map<String, String> entries = new TreeMap<>(settings.options().values());
        OptLevel level =
                LEVELS.getOrDefault(String.valueOf(entries.remove(EngineOptions.OPTIMIZATION)), OptLevel.ALL_OPT);
        String spinning = entries.remove(EngineOptions.SPINNING);
        if (spinning != null) {
            entries.put(EngineOptions.SPINNING_KEY, spinning.equals("on") ? "1" : "0");
        }
        Map<String, Long> dimensions = new TreeMap<>();
        for (int i = 0; i < ports.size() && settings.sizes().shapes() == ShapeMode.STATIC; i++) {
            List<Port.Axis> axes = requireNonNullElse(ports.get(i).axes(), List.of());
            for (int axis = 0; axis < axes.size(); axis++) {
                if (axes.get(axis).isNamed()) {
                    dimensions.put(axes.get(axis).name(), shapes.get(i).sizes().get(axis));
                }
            }
        }
        return new OnnxRuntimeSettings(
                settings.threadCount(),
                level,
                entries,
                dimensions,
                settings.device().equals(OnnxRuntimeEngine.CUDA));
    }

    /** Left alone, CUDA would quietly leave some operators to the CPU, and multiply f32 values at a lower precision. */
    void applyTo(OrtSession.SessionOptions options, boolean partlyOnCpu) throws OrtException {
        options.setIntraOpNumThreads(threads);
        options.setInterOpNumThreads(1);
        options.setOptimizationLevel(level);
        for (Map.Entry<String, String> entry : entries.entrySet()) {
            options.addConfigEntry(entry.getKey(), entry.getValue());
        }
        for (Map.Entry<String, Long> axis : dimensions.entrySet()) {
            options.setSymbolicDimensionValue(axis.getKey(), axis.getValue());
        }
        if (cuda) {
            try (OrtCUDAProviderOptions provider = new OrtCUDAProviderOptions(0)) {
                provider.add("use_tf32", "0");
                options.addCUDA(provider);
            }
            options.addConfigEntry("session.disable_cpu_ep_fallback", partlyOnCpu ? "0" : "1");
        }
    }

    EngineRecipe toRecipe(String file) {
        List<String> lines = new ArrayList<>(List.of(
                "var environment = OrtEnvironment.getEnvironment();",
                "var options = new OrtSession.SessionOptions();",
                "options.setIntraOpNumThreads(" + threads + ");",
                "options.setInterOpNumThreads(1);"));
        if (level != OptLevel.ALL_OPT) {
            lines.add("options.setOptimizationLevel(OrtSession.SessionOptions.OptLevel." + level + ");");
        }
        entries.forEach(
                (key, value) -> lines.add("options.addConfigEntry(" + quoted(key) + ", " + quoted(value) + ");"));
        dimensions.forEach(
                (name, size) -> lines.add("options.setSymbolicDimensionValue(" + quoted(name) + ", " + size + ");"));
        if (cuda) {
            lines.addAll(List.of(
                    "var cuda = new OrtCUDAProviderOptions(0);",
                    "cuda.add(\"use_tf32\", \"0\");",
                    "options.addCUDA(cuda);"));
        }
        lines.add("var session = environment.createSession(" + quoted(file) + ", options);");
        return new EngineRecipe(
                new TreeMap<>(Map.of(
                        "model",
                        file,
                        "intraOpNumThreads",
                        threads,
                        "interOpNumThreads",
                        1,
                        "optimizationLevel",
                        level.name(),
                        "configEntries",
                        entries,
                        "symbolicDimensions",
                        dimensions,
                        "provider",
                        cuda ? "CUDA" : "CPU")),
                lines);
    }

    private static String quoted(String text) {
        return '"' + StringEscapeUtils.escapeJava(text) + '"';
    }
}
