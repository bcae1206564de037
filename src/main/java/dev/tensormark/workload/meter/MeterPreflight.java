package dev.tensormark.workload.meter;

import dev.tensormark.common.Values;
import dev.tensormark.common.facts.Preflight;
import java.util.Map;

/** Checks meter cases, which run anywhere. */
public final class MeterPreflight implements Preflight {

    @Override
    public Map<String, String> normalize(Map<String, String> params) {
        return Values.only(params.keySet(), MeterCase.parse(params).toParams());
    }
}
