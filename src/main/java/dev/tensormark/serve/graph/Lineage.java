package dev.tensormark.serve.graph;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import onnx.Onnx.AttributeProto;
import onnx.Onnx.GraphProto;
import onnx.Onnx.ModelProto;
import onnx.Onnx.NodeProto;
import org.jspecify.annotations.Nullable;

/**
 * Why two right answers for one output need not be equal, going by the operators that feed it.
 *
 * @param ranking the last one whose indices the output depends on, or null
 */
public record Lineage(boolean random, @Nullable Ranking ranking) {
    static final Lineage PLAIN = new Lineage(false, null);

    /** In ONNX and in OpenVINO's IR. */
    private static final Pattern RANDOM = Pattern.compile("Random.*|Multinomial|Bernoulli");

    private static final Set<String> OF_THE_SHAPE = Set.of("Shape", "Size");
    private static final Set<String> RANKINGS = Set.of("TopK", "ArgMax", "ArgMin");

    /** A TopK, ArgMax or ArgMin node of the main graph, with the names of its input and of its indices. */
    public record Ranking(int node, String scores, String indices, int axis) {}

    static boolean isRandom(String operator) {
        return RANDOM.matcher(operator).matches();
    }

    /** For each of the graph's outputs. Nodes come in the order of their use. */
    static List<Lineage> ofOutputs(ModelProto model) {
        GraphProto graph = model.getGraph();
        Map<String, Lineage> known = new HashMap<>();
        for (int place = 0; place < graph.getNodeCount(); place++) {
            NodeProto node = graph.getNode(place);
            List<NodeProto> withBodies = OnnxModel.withBodies(node).toList();
            boolean random = withBodies.stream().anyMatch(inner -> isRandom(inner, model, Set.of()));
            // A tensor's shape does not depend on its values.
            Lineage given = OF_THE_SHAPE.contains(node.getOpType())
                    ? PLAIN
                    : withBodies.stream()
                            .flatMap(inner -> inner.getInputList().stream())
                            .map(input -> known.getOrDefault(input, PLAIN))
                            .reduce(new Lineage(random, null), Lineage::and);
            node.getOutputList().stream().filter(name -> !name.isEmpty()).forEach(name -> known.put(name, given));
            ranking(node, place).ifPresent(ranking -> known.put(ranking.indices, new Lineage(given.random, ranking)));
        }
        return graph.getOutputList().stream()
                .map(output -> known.getOrDefault(output.getName(), PLAIN))
                .toList();
    }

    private Lineage and(Lineage other) {
        return new Lineage(
                random || other.random,
                ranking == null || (other.ranking != null && other.ranking.node > ranking.node)
                        ? other.ranking
                        : ranking);
    }

    private static boolean isRandom(NodeProto node, ModelProto model, Set<String> callers) {
        String operator = node.getOpType();
        if (operator.equals("Dropout")) {
            return node.getInputCount() > 2 && isTrue(node.getInput(2), model.getGraph());
        }
        Set<String> withThis =
                Stream.concat(callers.stream(), Stream.of(operator)).collect(Collectors.toSet());
        return isRandom(operator)
                || model.getFunctionsList().stream()
                        .filter(function -> function.getName().equals(operator) && !callers.contains(operator))
                        .flatMap(function -> function.getNodeList().stream())
                        .flatMap(OnnxModel::withBodies)
                        .anyMatch(inner -> isRandom(inner, model, withThis));
    }

    /** Whether the name is a constant {@code true}, as Dropout's {@code training_mode} is in a model exported for training. */
    private static boolean isTrue(String name, GraphProto graph) {
        return Stream.concat(
                        graph.getInitializerList().stream()
                                .filter(constant -> constant.getName().equals(name)),
                        graph.getNodeList().stream()
                                .filter(node -> node.getOpType().equals("Constant")
                                        && node.getOutputList().contains(name))
                                .flatMap(
                                        node -> node.getAttributeList().stream().map(AttributeProto::getT)))
                .anyMatch(flag -> flag.getInt32DataList().contains(1)
                        || (!flag.getRawData().isEmpty() && flag.getRawData().byteAt(0) != 0));
    }

    private static Optional<Ranking> ranking(NodeProto node, int place) {
        boolean topK = node.getOpType().equals("TopK");
        int indices = topK ? 1 : 0;
        if (!RANKINGS.contains(node.getOpType()) || node.getInputCount() == 0 || node.getOutputCount() <= indices) {
            return Optional.empty();
        }
        AttributeProto given = OnnxPorts.attribute(node, "axis");
        int axis = topK && given.getName().isEmpty() ? -1 : (int) given.getI();
        return Optional.of(new Ranking(place, node.getInput(0), node.getOutput(indices), axis));
    }
}
