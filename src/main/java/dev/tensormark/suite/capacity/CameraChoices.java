package dev.tensormark.suite.capacity;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Reasons;
import dev.tensormark.common.Values;
import dev.tensormark.plan.Catalog;
import dev.tensormark.plan.Planner;
import dev.tensormark.plan.Profile;
import dev.tensormark.plan.Selection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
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

    private static final int LARGEST_BATCH = 1024;
    private static final List<String> SEARCHED =
            List.of("engine", "device", "precision", "batch", "threads", "streams", "options");

    record Split(int threads, int streams) {}

    static CameraChoices of(Catalog catalog, Map<String, List<String>> given, int cores) {
        Set<String> names =
                new TreeSet<>(CameraForks.benchmarkIn(catalog).defaults().keySet());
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
        Planner planner = planner(catalog, given, values);

        Set<Map<String, String>> engines = new LinkedHashSet<>();
        Set<Integer> batches = new TreeSet<>();
        Map<String, String> leftOut = new LinkedHashMap<>();
        for (Planner.Case one : planner.cases(catalog.all(), Map.of())) {
            batches.add(batchOf(one));
            for (Planner.Placed candidate : planner.place(one)) {
                Map<String, String> model = new TreeMap<>(candidate.id().params());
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
        if (!given.containsKey("batch")) {
            addBatches(catalog, given, batches);
        }
        return new CameraChoices(
                List.copyOf(engines),
                List.copyOf(batches),
                !given.containsKey("batch") && batches.size() > 1,
                splits(given, cores),
                leftOut.entrySet().stream()
                        .map(engine -> engine.getKey() + ": " + Reasons.tidy(engine.getValue()))
                        .toList());
    }

    /** Powers of two, as far as the model takes them. One that fixes its batch gives the same for each. */
    private static void addBatches(Catalog catalog, Map<String, List<String>> given, Set<Integer> batches) {
        for (int batch = 2; batch <= LARGEST_BATCH; batch *= 2) {
            Planner larger = planner(catalog, given, Map.of("batch", List.of(String.valueOf(batch))));
            try {
                batches.add(batchOf(larger.cases(catalog.all(), Map.of()).get(0)));
            } catch (BadInputException tooLarge) {
                return;
            }
        }
    }

    /** A batch or shape that the user gave must fit the model, where a suggested one gives way to it. */
    private static Planner planner(
            Catalog catalog, Map<String, List<String>> given, Map<String, List<String>> suggested) {
        Map<String, List<String>> values = new LinkedHashMap<>(suggested);
        values.putAll(given);
        List<String> sizes = Stream.of("batch", "shape")
                .flatMap(name -> given.getOrDefault(name, List.of()).stream().map(value -> name + "=" + value))
                .toList();
        return new Planner(
                catalog,
                Profile.of(Pattern.quote(CameraForks.BENCHMARK), values),
                new Selection(List.of(), sizes, null));
    }

    private static int batchOf(Planner.Case one) {
        return Integer.parseInt(one.checked().get("batch"));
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
