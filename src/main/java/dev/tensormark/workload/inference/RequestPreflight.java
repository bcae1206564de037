package dev.tensormark.workload.inference;

import java.time.Duration;
import java.util.Map;

/** Checks inference cases with streams and requests. */
public final class RequestPreflight extends ServerPreflight {
    @Override
    ServerCase parse(Map<String, String> params) {
        return RequestCase.parse(params);
    }

    @Override
    public Duration setUpTime(Map<String, String> params) {
        return RequestCase.parse(params).paced();
    }
}
