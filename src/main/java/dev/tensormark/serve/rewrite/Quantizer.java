package dev.tensormark.serve.rewrite;

import dev.tensormark.common.BadInputException;
import dev.tensormark.serve.graph.Tensor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import onnx.Onnx.AttributeProto;
import onnx.Onnx.GraphProto;
import onnx.Onnx.ModelProto;
import onnx.Onnx.NodeProto;
import onnx.Onnx.TensorProto.DataType;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Dynamic quantization: LSTM, MatMul and Gemm get weights of 8 bits, and quantize their other input in each call. */
final class Quantizer {
    private static final String MICROSOFT = "com.microsoft";
    private static final int FIRST_OPSET_WITH_DYNAMIC_QUANTIZATION = 11;
    private static final Set<String> OPERATORS = Set.of("MatMul", "Gemm", "LSTM");
    private static final int LSTM_INPUTS = 8;
    private static final String KEPT_BY_USER = "--keep-float names it";

    private final ModelProto.Builder model;
    private final boolean standardOperators;
    private final @Nullable Pattern keepFloat;
    private final boolean unsigned;
    private final Set<String> tied;
    /** By their content, so that a weight is stored once under however many names it is used. */
    private final Map<Int8Weights, Int8Weights> made = new LinkedHashMap<>();

    private final Set<String> sources = new HashSet<>();
    private final Map<String, List<String>> leftInFloat = new TreeMap<>();
    private int nodes;

    /** The nodes that were left in float are listed under the reason. */
    record Outcome(ModelProto.Builder model, int nodes, Map<String, List<String>> leftInFloat) {}

    private Quantizer(ModelProto.Builder model, @Nullable Pattern keepFloat, boolean unsigned, Set<String> tied) {
        this.unsigned = unsigned;
        this.model = model;
        this.keepFloat = keepFloat;
        this.tied = tied;
        standardOperators = model.getOpsetImportList().stream()
                .anyMatch(set ->
                        isStandard(set.getDomain()) && set.getVersion() >= FIRST_OPSET_WITH_DYNAMIC_QUANTIZATION);
    }

    /** The result is pruned. A weight that another node still needs in float stays as it is, since it would be stored twice. */
    static Outcome quantize(ModelProto original, @Nullable Pattern keepFloat, boolean unsigned) {
        Set<String> tied = new HashSet<>();
        while (true) {
            Quantizer quantizer = new Quantizer(original.toBuilder(), keepFloat, unsigned, tied);
            GraphProto.Builder graph = quantizer.model.getGraphBuilder();
            quantizer.new Pass(graph, new Constants(quantizer.model)).run();
            // At the top, where every branch sees them.
            quantizer
                    .made
                    .values()
                    .forEach(weights -> graph.addInitializer(weights.values())
                            .addInitializer(weights.scales())
                            .addInitializer(weights.offsets())
                            .addInitializer(weights.offset()));
            quantizer.sources.retainAll(Graphs.prune(graph));
            if (!tied.addAll(quantizer.sources)) {
                if (keepFloat != null && !quantizer.leftInFloat.containsKey(KEPT_BY_USER)) {
                    throw new BadInputException("--keep-float '" + keepFloat
                            + "' matches no node that would be quantized. model profile lists their names.");
                }
                original.getFunctionsList()
                        .forEach(function -> function.getNodeList().stream()
                                .filter(node -> OPERATORS.contains(node.getOpType()))
                                .forEach(node -> quantizer.leave(
                                        node, "it lies in a local function, which onnx.inliner can inline")));
                return new Outcome(quantizer.model, quantizer.nodes, quantizer.leftInFloat);
            }
        }
    }

    private static String nameOf(NodeProto node) {
        return node.getName().isEmpty() && node.getOutputCount() > 0 ? node.getOutput(0) : node.getName();
    }

    private boolean isKept(NodeProto node) {
        return keepFloat != null && keepFloat.matcher(nameOf(node)).find();
    }

    private boolean leave(NodeProto node, String why) {
        leftInFloat.computeIfAbsent(why, first -> new ArrayList<>()).add(nameOf(node));
        return false;
    }

    private static boolean isStandard(String domain) {
        return domain.isEmpty() || domain.equals("ai.onnx");
    }

    private static Optional<AttributeProto> attribute(NodeProto node, String name) {
        return node.getAttributeList().stream()
                .filter(attribute -> attribute.getName().equals(name))
                .findFirst();
    }

    private static boolean isSet(NodeProto node, String name) {
        return attribute(node, name).filter(flag -> flag.getI() != 0).isPresent();
    }

    private static float factor(NodeProto node, String name) {
        return attribute(node, name).map(AttributeProto::getF).orElse(1f);
    }

    /** Over one graph, whose nodes it writes anew. */
    private final class Pass {
        private final GraphProto.Builder graph;
        private final Constants constants;

        Pass(GraphProto.Builder graph, Constants outer) {
            this.graph = graph;
            constants = outer.with(graph);
        }

        void run() {
            List<NodeProto> old = List.copyOf(graph.getNodeList());
            graph.clearNode();
            for (NodeProto node : old) {
                boolean replaced = isCandidate(node) && (node.getOpType().equals("LSTM") ? lstm(node) : product(node));
                if (replaced) {
                    nodes++;
                } else {
                    NodeProto.Builder kept = node.toBuilder();
                    Graphs.bodies(kept).forEach(body -> new Pass(body, constants).run());
                    graph.addNode(kept);
                }
            }
        }

        /** A product of two computed values has no weights, and one of two constants is worked out once. Neither is worth a word. */
        private boolean isCandidate(NodeProto node) {
            if (!isStandard(node.getDomain())
                    || !OPERATORS.contains(node.getOpType())
                    || node.getInputCount() < 2
                    || node.getOutputCount() == 0) {
                return false;
            }
            if (constants.has(node.getInput(0))) {
                return !constants.has(node.getInput(1)) && leave(node, "its weights are the first factor");
            }
            return constants.has(node.getInput(1)) && (!isKept(node) || leave(node, KEPT_BY_USER));
        }

        /** A MatMul is a Gemm with no attribute and no third input. */
        private boolean product(NodeProto node) {
            Int8Weights weights = weights(node, 1, isSet(node, "transB"), factor(node, "alpha"))
                    .orElse(null);
            if (weights == null) {
                return false;
            }
            String x = isSet(node, "transA")
                    ? add(node, "Transpose", node.getInput(0)).getOutput(0)
                    : node.getInput(0);
            List<String> offset =
                    weights.isUnsigned() ? List.of(weights.offset().getName()) : List.of();
            String values = weights.values().getName();
            String scales = weights.scales().getName();
            NodeProto.Builder last;
            if (standardOperators) {
                NodeProto.Builder quantized = add(node, "DynamicQuantizeLinear", x);
                String bytes = quantized.getOutput(0);
                quantized.addOutput(bytes + "/scale").addOutput(bytes + "/offset");
                NodeProto.Builder sums = add(node, "MatMulInteger", bytes, values, bytes + "/offset")
                        .addAllInput(offset);
                NodeProto.Builder cast = add(node, "Cast", sums.getOutput(0));
                cast.addAttributeBuilder()
                        .setName("to")
                        .setType(AttributeProto.AttributeType.INT)
                        .setI(DataType.FLOAT_VALUE);
                String scale = add(node, "Mul", bytes + "/scale", scales).getOutput(0);
                last = add(node, "Mul", cast.getOutput(0), scale);
            } else {
                last = add(node, "DynamicQuantizeMatMul", x, values, scales)
                        .addAllInput(offset)
                        .setDomain(microsoft());
            }
            if (node.getInputCount() > 2 && !node.getInput(2).isEmpty()) {
                last = add(node, "Add", last.getOutput(0), scaled(node, node.getInput(2), factor(node, "beta")));
            }
            last.setOutput(0, node.getOutput(0));
            return true;
        }

        private String scaled(NodeProto node, String value, float factor) {
            if (factor == 1) {
                return value;
            }
            String name = node.getOutput(0) + "/beta";
            graph.addInitializerBuilder()
                    .setName(name)
                    .setDataType(DataType.FLOAT_VALUE)
                    .addFloatData(factor);
            return add(node, "Mul", value, name).getOutput(0);
        }

        private boolean lstm(NodeProto node) {
            if (isSet(node, "layout") || node.getInputCount() < 3) {
                return leave(node, "it has its batch first, which the int8 LSTM does not take");
            }
            List<Int8Weights> both = weights(node, 1, true, 1)
                    .flatMap(first -> weights(node, 2, true, 1).map(second -> List.of(first, second)))
                    .orElse(List.of());
            if (both.isEmpty()) {
                return false;
            }
            NodeProto.Builder quantized = node.toBuilder()
                    .setOpType("DynamicQuantizeLSTM")
                    .setDomain(microsoft())
                    .clearAttribute();
            node.getAttributeList().stream()
                    .filter(attribute -> !attribute.getName().equals("layout"))
                    .forEach(quantized::addAttribute);
            quantized.addAllInput(Collections.nCopies(Math.max(0, LSTM_INPUTS - node.getInputCount()), ""));
            for (int i = 0; i < both.size(); i++) {
                quantized
                        .setInput(1 + i, both.get(i).values().getName())
                        .addInput(both.get(i).scales().getName())
                        .addInput(both.get(i).offsets().getName());
            }
            graph.addNode(quantized);
            return true;
        }

        /** Those of one of the node's inputs. With none, the node is noted as left in float. */
        private Optional<Int8Weights> weights(NodeProto node, int input, boolean outputFirst, float factor) {
            String name = node.getInput(input);
            Tensor floats = constants.floats(name).orElse(null);
            if (floats == null || tied.contains(constants.mainSourceOf(name))) {
                leave(
                        node,
                        floats == null
                                ? "its weights are no matrix of finite f32 values"
                                : "its weights are also needed in float, as by an embedding, and would be stored twice");
                return Optional.empty();
            }
            sources.add(constants.mainSourceOf(name));
            boolean stacked =
                    floats.shape().sizes().size() > 2 && node.getOpType().equals("MatMul");
            return Optional.of(made.computeIfAbsent(
                    Int8Weights.of(floats, outputFirst, factor, stacked, unsigned),
                    fresh -> fresh.named(name + "/int8_" + made.size())));
        }

        /** Named after the node that it helps to replace, so that a profile shows where it came from. */
        private NodeProto.Builder add(NodeProto replaced, String operator, String... inputs) {
            String step = "/" + operator + "_" + graph.getNodeCount();
            return graph.addNodeBuilder()
                    .setName(StringUtils.defaultIfEmpty(replaced.getName(), replaced.getOutput(0)) + step)
                    .setOpType(operator)
                    .addAllInput(List.of(inputs))
                    .addOutput(replaced.getOutput(0) + step);
        }

        private String microsoft() {
            if (model.getOpsetImportList().stream()
                    .noneMatch(set -> set.getDomain().equals(MICROSOFT))) {
                model.addOpsetImportBuilder().setDomain(MICROSOFT).setVersion(1);
            }
            return MICROSOFT;
        }
    }
}
