package dev.tensormark.common.facts;

import java.util.Map;
import org.apache.commons.lang3.math.NumberUtils;

/** Each row of an inference batch is one camera's window. Reports and budgets divide a call's time by that. */
public final class Cameras {
    private Cameras() {}

    /** Whether an {@code inputs} parameter gives the model texts, which are no cameras' windows. */
    public static boolean takesTexts(String inputs) {
        return inputs.matches("(?is).*=\\s*text:.*");
    }

    /** For a benchmark named without its package, which a text table drops. It is 0 for texts, and for anything but an inference call. */
    public static int inACall(String benchmark, Map<String, String> params) {
        return benchmark.equals("MaskInferenceBenchmark.infer") && !takesTexts(params.getOrDefault("inputs", ""))
                ? Math.max(0, NumberUtils.toInt(params.getOrDefault("batch", "").strip()))
                : 0;
    }
}
