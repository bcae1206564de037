package dev.tensormark.common.facts;

import java.util.Map;
import org.apache.commons.lang3.math.NumberUtils;

/** Each row of an inference batch is one camera's window. Reports and budgets divide a call's time by that. */
public final class Cameras {
    private Cameras() {}

    /** For a benchmark named without its package, which a text table drops. It is 0 for anything but an inference call. */
    public static int inACall(String benchmark, Map<String, String> params) {
        return benchmark.equals("MaskInferenceBenchmark.infer")
                ? Math.max(0, NumberUtils.toInt(params.getOrDefault("batch", "").strip()))
                : 0;
    }
}
