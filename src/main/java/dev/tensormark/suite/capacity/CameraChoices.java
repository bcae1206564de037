package dev.tensormark.suite.capacity;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Reasons;
import dev.tensormark.common.Values;
import dev.tensormark.common.facts.Availability;
import dev.tensormark.plan.Listed;
import dev.tensormark.plan.Planner;
import dev.tensormark.workload.inference.CameraPreflight;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The values that a capacity search may choose from.
 *
 * @param engines the parameters of each engine, device and precision that can run
 * @param batches rising
 * @param anyBatch whether batches between those will do too
 * @param splits ways to share out the cores, by rising number of streams
 * @param leftOut a sentence for each engine that cannot run
 */
record CameraChoices(
        List<Map<String, String>> engines,
        List<Integer> batches,
        boolean anyBatch,
        List<Split> splits,
        List<String> leftOut) {
    static final Set<String> NOT_CHOSEN = Set.of("cameras", "periodMillis");

    private static final List<Integer> BATCHES = List.of(2, 4, 8, 16, 32, 64, 128, 256, 512, 1024);

    /** For a shared model a batch is only the most that it gathers, so sizes that are near each other hardly differ. */
    private static final List<Integer> TEXT_BATCHES = List.of(8, 32);

    private static final List<String> SEARCHED =
            List.of("engine", "device", "precision", "batch", "threads", "streams", "options");

    record Split(int threads, int streams) {}

    /** Checks the user's values, and adds our own for the parameters that they leave open. */
    static CameraChoices of(Listed benchmark, CameraPreflight preflight, Map<String, List<String>> given, int cores) {
        Set<String> names = new TreeSet<>(benchmark.defaults().keySet());
        names.removeAll(NOT_CHOSEN);
        Planner.checkNames(given.keySet(), names);
        given.forEach((name, values) -> {
            if (values.size() > 1 && !SEARCHED.contains(name)) {
                throw new BadInputException("capacity takes one " + name + " at a time. It chooses only among: "
                        + String.join(", ", SEARCHED) + ".");
            }
        });
        Map<String, List<String>> values = new LinkedHashMap<>();
        values.put("engine", List.of("onnxruntime", "openvino"));
        values.put("device", List.of("all"));
        values.put("precision", List.of("f32", "bf16", "f16", "int8"));
        values.put("batch", List.of("1"));
        values.putAll(given);

        Set<Map<String, String>> engines = new LinkedHashSet<>();
        Set<Integer> batches = new TreeSet<>();
        Map<String, String> leftOut = new LinkedHashMap<>();
        for (Map<String, String> asked : benchmark.combinations(values)) {
            Map<String, String> params = preflight.normalize(preflight.fit(asked, given.keySet()));
            batches.add(Integer.valueOf(params.get("batch")));
            for (Availability.Candidate candidate : preflight.resolve(params)) {
                Map<String, String> model = new TreeMap<>(candidate.params());
                model.keySet().removeAll(Set.of("batch", "threads", "streams", "cameras", "periodMillis"));
                if (candidate.unavailable() == null) {
                    engines.add(model);
                } else if (given.containsKey("precision")
                        || "f32".equals(model.get("precision"))
                        || ("int8".equals(model.get("precision")) && "onnxruntime".equals(model.get("engine")))) {
                    leftOut.putIfAbsent(new CameraSetting(model, 1, 1, 1).engine(), candidate.unavailable());
                }
            }
        }
        boolean texts = Demand.takesTexts(given);
        if (!given.containsKey("batch")) {
            addBatches(
                    preflight,
                    benchmark.combinations(given).get(0),
                    given.keySet(),
                    batches,
                    texts ? TEXT_BATCHES : BATCHES);
        }
        return new CameraChoices(
                List.copyOf(engines),
                List.copyOf(batches),
                texts || (!given.containsKey("batch") && batches.size() > 1),
                splits(given, cores),
                leftOut.entrySet().stream()
                        .map(engine -> engine.getKey() + ": " + Reasons.tidy(engine.getValue()))
                        .toList());
    }

    /** Adds the sizes, as far as the model takes them. A model that fixes its batch gives the same size for each. */
    private static void addBatches(
            CameraPreflight preflight,
            Map<String, String> params,
            Set<String> chosen,
            Set<Integer> batches,
            List<Integer> sizes) {
        Map<String, String> larger = new TreeMap<>(params);
        for (int batch : sizes) {
            larger.put("batch", String.valueOf(batch));
            try {
                batches.add(Integer.valueOf(
                        preflight.normalize(preflight.fit(larger, chosen)).get("batch")));
            } catch (BadInputException tooLarge) {
                return;
            }
        }
    }

    /** Every core is used, and none twice, unless the user's own numbers say so. */
    private static List<Split> splits(Map<String, List<String>> given, int cores) {
        List<Integer> threads = given.getOrDefault("threads", List.of()).stream()
                .map(Values::threads)
                .filter(Objects::nonNull)
                .toList();
        List<Integer> streams = given.getOrDefault("streams", List.of()).stream()
                .map(count -> Integer.valueOf(count.strip()))
                .toList();
        Stream<Split> splits;
        if (threads.isEmpty()) {
            splits = (streams.isEmpty() ? doublings(cores) : streams.stream())
                    .map(count -> new Split(Math.max(1, cores / count), count));
        } else {
            splits = threads.stream()
                    .flatMap(each -> (streams.isEmpty() ? doublings(Math.max(1, cores / each)) : streams.stream())
                            .map(count -> new Split(each, count)));
        }
        return splits.distinct()
                .sorted(Comparator.comparing(Split::streams).thenComparing(Split::threads))
                .toList();
    }

    private static Stream<Integer> doublings(int last) {
        return Stream.concat(Stream.iterate(1, count -> count < last, count -> 2 * count), Stream.of(last));
    }
}
