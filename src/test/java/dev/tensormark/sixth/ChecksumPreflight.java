package dev.tensormark.sixth;

import dev.tensormark.common.Values;
import dev.tensormark.common.facts.Preflight;
import java.util.Map;

public final class ChecksumPreflight implements Preflight {
    @Override
    public Map<String, String> normalize(Map<String, String> params) {
        return Map.of("bytes", String.valueOf(Values.wholeNumber("bytes", params.get("bytes"), 1, 1 << 20)));
    }
}
