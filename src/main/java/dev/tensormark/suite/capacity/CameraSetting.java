package dev.tensormark.suite.capacity;

import dev.tensormark.common.Quantities;
import dev.tensormark.common.Values;
import java.time.Duration;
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

    CameraSetting withStreams(int other) {
        return new CameraSetting(model, batch, threads, other);
    }

    /** Whether a pool of ONNX Runtime's would spin between calls, and the user has not said whether it should. */
    boolean spinsByDefault() {
        return threads > 1
                && "onnxruntime".equals(model.get("engine"))
                && "cpu".equals(model.get("device"))
                && !options().contains("spinning=");
    }

    CameraSetting withoutSpinning() {
        Map<String, String> calm = new TreeMap<>(model);
        calm.put("options", options().isEmpty() ? "spinning=off" : options() + ";spinning=off");
        return new CameraSetting(calm, batch, threads, streams);
    }

    String options() {
        String options = model.getOrDefault("options", Values.AUTO);
        return options.equals(Values.AUTO) ? "" : options;
    }

    Map<String, String> params(int cameras, Duration period) {
        Map<String, String> params = new TreeMap<>(model);
        Map.of(
                        "batch",
                        batch,
                        "threads",
                        threads,
                        "streams",
                        streams,
                        "cameras",
                        cameras,
                        "periodMillis",
                        Quantities.inMillis(period))
                .forEach((name, value) -> params.put(name, value.toString()));
        return params;
    }

    /** For one full call on each stream, back to back. */
    Map<String, String> fullParams() {
        return params(batch * streams, Duration.ZERO);
    }

    /** For a shared model, which has no cameras. */
    Map<String, String> sharedParams() {
        Map<String, String> params = fullParams();
        params.keySet().removeAll(CameraChoices.NOT_CHOSEN);
        return params;
    }

    String engine() {
        return model.get("engine") + " " + model.get("device") + " " + model.get("precision");
    }

    @Override
    public String toString() {
        return engine() + ", batch " + batch + ", " + streams + (streams == 1 ? " stream of " : " streams of ")
                + threads + (threads == 1 ? " thread" : " threads") + (options().isEmpty() ? "" : ", " + options());
    }
}
