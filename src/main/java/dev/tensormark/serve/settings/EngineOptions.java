package dev.tensormark.serve.settings;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Values;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.lang3.BooleanUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The {@code options} parameter: plain names of our own, ONNX Runtime's dotted keys, and OpenVINO's upper-case ones. */
public record EngineOptions(SortedMap<String, String> values) {
    public static final String SPINNING = "spinning";
    public static final String OPTIMIZATION = "optimization";
    public static final String SPINNING_KEY = "session.intra_op.allow_spinning";

    private static final List<String> LEVELS = List.of("none", "basic", "extended", "all");
    private static final Map<String, String> ALIASES = Map.of("optimisation", OPTIMIZATION, SPINNING_KEY, SPINNING);

    /** A second way to set these would put a wrong label on the case. */
    private static final Map<String, String> PARAMETERS =
            Map.of("INFERENCE_PRECISION_HINT", "precision", "INFERENCE_NUM_THREADS", "threads");

    public static EngineOptions parse(String text) {
        SortedMap<String, String> values = new TreeMap<>();
        for (String entry : StringUtils.split(Values.fold(text).equals(Values.AUTO) ? "" : text, ';')) {
            if (entry.isBlank()) {
                continue;
            }
            String key = key(StringUtils.substringBefore(entry, '=').strip());
            String value = value(key, StringUtils.substringAfter(entry, '=').strip());
            String earlier = values.put(key, value);
            if (earlier != null && !earlier.equals(value)) {
                throw new BadInputException("options sets " + key + " twice. Keep one.");
            }
        }
        return new EngineOptions(values);
    }

    /** Why the engine cannot take them, or null. */
    public @Nullable String obstacle(EngineName engine) {
        return values.keySet().stream()
                .filter(key -> isOpenVinos(key) != (engine == EngineName.OPENVINO))
                .findFirst()
                .map(key -> engine + " has no option " + key + ".")
                .orElse(null);
    }

    @Override
    public String toString() {
        return values.isEmpty() ? Values.AUTO : StringUtils.join(values.entrySet(), ';');
    }

    private static boolean isOpenVinos(String key) {
        return key.matches("[A-Z][A-Z0-9_]*");
    }

    private static String key(String typed) {
        String plain = ALIASES.getOrDefault(Values.fold(typed), Values.fold(typed));
        if (plain.equals(SPINNING) || plain.equals(OPTIMIZATION)) {
            return plain;
        }
        if (PARAMETERS.containsKey(typed)) {
            throw new BadInputException("Set " + typed + " with -p " + PARAMETERS.get(typed) + ", not with options.");
        }
        if (!isOpenVinos(typed) && !typed.matches("\\w+(\\.\\w+)+")) {
            throw new BadInputException(Values.unknown("option", typed, List.of(SPINNING, OPTIMIZATION))
                    + " Or give an engine's own key, as in session.set_denormal_as_zero=1 or ENABLE_CPU_PINNING=NO.");
        }
        return typed;
    }

    private static String value(String key, String typed) {
        if (typed.isEmpty()) {
            throw new BadInputException("The option " + key + " needs a value. Give KEY=VALUE pairs joined by ';'.");
        }
        if (key.equals(SPINNING)) {
            Boolean on = BooleanUtils.toBooleanObject(typed);
            if (on == null) {
                throw new BadInputException(Values.unknown("value of " + key, typed, List.of("on", "off")));
            }
            return on ? "on" : "off";
        }
        if (key.equals(OPTIMIZATION) && !LEVELS.contains(Values.fold(typed))) {
            throw new BadInputException(Values.unknown("value of " + key, typed, LEVELS));
        }
        return key.equals(OPTIMIZATION) ? Values.fold(typed) : typed;
    }
}
