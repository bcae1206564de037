package dev.tensormark.bench;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Digests;
import dev.tensormark.common.UserPaths;
import dev.tensormark.common.Values;
import dev.tensormark.suite.capacity.BoxLoad;
import dev.tensormark.suite.capacity.Demand;
import dev.tensormark.suite.capacity.LoadFile;
import dev.tensormark.workload.inference.CameraBox;
import dev.tensormark.workload.inference.CameraCase;
import dev.tensormark.workload.inference.CameraPreflight;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of {@link CameraBoxBenchmark}, read and checked.
 *
 * @param file null for the built-in load, which is the built-in model once a second
 */
record BoxCase(@Nullable Path file, BoxLoad load, int cameras, Duration paced) {
    static final String BUILT_IN = "metricgan";

    static BoxCase parse(Map<String, String> params) {
        String name = params.getOrDefault("load", BUILT_IN);
        Path file = Values.fold(name).equals(BUILT_IN) ? null : UserPaths.parse(name);
        Duration second = Duration.ofSeconds(1);
        return new BoxCase(
                file,
                file == null
                        ? new BoxLoad(List.of(new Demand(second, second, false, Map.of())), false)
                        : LoadFile.read(file, BoxCase::single),
                CameraCase.parse(params).cameras(),
                Duration.ofMillis(Values.wholeNumber(
                        "pacedMillis", params.getOrDefault("pacedMillis", "0"), 0, Integer.MAX_VALUE)));
    }

    Map<String, String> toParams() {
        return Map.of(
                "load",
                file == null ? BUILT_IN : UserPaths.withoutHome(file.toString()),
                "cameras",
                String.valueOf(cameras),
                "pacedMillis",
                String.valueOf(paced.toMillis()));
    }

    List<CameraBox.Model> models() {
        return load.models().stream()
                .map(model -> new CameraBox.Model(single(model.params()), model.period(), model.deadline()))
                .toList();
    }

    Map<String, Object> facts() {
        return file == null ? Map.of() : Map.of("loadSha256", Digests.sha256(file));
    }

    private static Map<String, String> single(Map<String, List<String>> params) {
        Map<String, String> single = new TreeMap<>();
        params.forEach((name, values) -> {
            if (values.size() > 1) {
                throw new BadInputException("only capacity chooses among several values of " + name
                        + ". Keep one, or use the load file that capacity saves.");
            }
            single.put(name, values.get(0));
        });
        Map<String, String> checked = new CameraPreflight().checkSingle(single);
        single.keySet().stream().filter(name -> !checked.containsKey(name)).forEach(name -> {
            throw new BadInputException(Values.unknown("parameter", name, checked.keySet()));
        });
        return checked;
    }
}
