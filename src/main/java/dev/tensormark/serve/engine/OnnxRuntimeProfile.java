package dev.tensormark.serve.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads the trace that ONNX Runtime's profiler writes. An event is written when it ends, so after those inside it. */
final class OnnxRuntimeProfile {
    private static final String NODE_SUFFIX = "_kernel_time";
    private static final Set<String> HOLD_OTHERS = Set.of("If", "Loop", "Scan");

    private OnnxRuntimeProfile() {}

    private record Event(String node, String operator, long start, long micros) {}

    /** Only whole calls count, since the profiler stops at a million events. */
    static List<Engine.NodeTime> read(Path trace, int warmUpCalls) throws IOException {
        Map<List<String>, Long> totals = new LinkedHashMap<>();
        List<Event> call = new ArrayList<>();
        int calls = 0;
        try (MappingIterator<JsonNode> events =
                new ObjectMapper().readerFor(JsonNode.class).readValues(trace.toFile())) {
            while (events.hasNextValue()) {
                JsonNode event = events.nextValue();
                String name = event.path("name").asText();
                if (name.endsWith(NODE_SUFFIX)) {
                    call.add(ownPart(
                            new Event(
                                    name.substring(0, name.length() - NODE_SUFFIX.length()),
                                    event.at("/args/op_name").asText(),
                                    event.path("ts").asLong(),
                                    event.path("dur").asLong()),
                            call));
                } else if (name.equals("model_run")) {
                    if (++calls > warmUpCalls) {
                        call.forEach(ran -> totals.merge(List.of(ran.node, ran.operator), ran.micros, Long::sum));
                    }
                    call.clear();
                }
            }
        }
        double counted = calls - warmUpCalls;
        return totals.entrySet().stream()
                .map(node -> new Engine.NodeTime(
                        node.getKey().get(0), node.getKey().get(1), "", node.getValue() / 1e6 / counted))
                .toList();
    }

    /** A branch or a loop without the nodes of its body, which count for themselves. */
    private static Event ownPart(Event event, List<Event> earlier) {
        long inside = !HOLD_OTHERS.contains(event.operator)
                ? 0
                : earlier.stream()
                        .filter(other -> other.start >= event.start)
                        .mapToLong(Event::micros)
                        .sum();
        return new Event(event.node, event.operator, event.start, Math.max(0, event.micros - inside));
    }
}
