package dev.tensormark.capacity;

import java.util.Map;
import java.util.TreeMap;

/**
 * One way to serve cameras.
 *
 * @param model the benchmark's other parameters: the model, engine, device and precision among them
 * @param threads for each stream
 */
record CameraSetting(Map<String, String> model, int batch, int threads, int streams) {
    CameraSetting withBatch(int other) {
        return new CameraSetting(model, other, threads, streams);
    }

    Map<String, String> params(int cameras, long periodMillis) {
        Map<String, String> params = new TreeMap<>(model);
        Map.of("batch", batch, "threads", threads, "streams", streams, "cameras", cameras, "periodMillis", periodMillis)
                .forEach((name, value) -> params.put(name, value.toString()));
        return params;
    }

    String engine() {
        return model.get("engine") + " " + model.get("device") + " " + model.get("precision");
    }

    @Override
    public String toString() {
        return engine() + ", batch " + batch + ", " + streams + " x " + threads + " threads";
    }
}
