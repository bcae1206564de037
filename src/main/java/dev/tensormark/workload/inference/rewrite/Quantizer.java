package dev.tensormark.workload.inference.rewrite;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import onnx.Onnx.AttributeProto;
import onnx.Onnx.GraphProto;
import onnx.Onnx.ModelProto;
import onnx.Onnx.NodeProto;
import onnx.Onnx.TensorProto.DataType;
import org.apache.commons.lang3.StringUtils;

/** Dynamic quantization: LSTM, MatMul and Gemm get weights of 8 bits, and quantize their other input in each call. */
final class Quantizer {
    private static final String MICROSOFT = "com.microsoft";
    private static final int FIRST_OPSET_WITH_DYNAMIC_QUANTIZATION = 11;
    private static final int LSTM_INPUTS = 8;

    private final ModelProto.Builder model;
    private final boolean standardOperators;
    private int matrices;
    private int nodes;

    private Quantizer(ModelProto.Builder model) {
        this.model = model;
        standardOperators = model.getOpsetImportList().stream()
                .anyMatch(set ->
                        isStandard(set.getDomain()) && set.getVersion() >= FIRST_OPSET_WITH_DYNAMIC_QUANTIZATION);
    }

    /** Returns how many nodes it changed. Their old weights stay until the graph is pruned. */
    static int quantize(ModelProto.Builder model) {
        Quantizer quantizer = new Quantizer(model);
        quantizer.new Pass(model.getGraphBuilder(), new Constants(model)).run();
        return quantizer.nodes;
    }

    private static boolean isStandard(String domain) {
        return domain.isEmpty() || domain.equals("ai.onnx");
    }

    private static Optional<AttributeProto> attribute(NodeProto node, String name) {
        return node.getAttributeList().stream()
                .filter(one -> one.getName().equals(name))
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
        private final Map<List<Object>, Int8Weights> shared = new HashMap<>();

        Pass(GraphProto.Builder graph, Constants outer) {
            this.graph = graph;
            constants = outer.with(graph);
        }

        void run() {
            List<NodeProto> old = List.copyOf(graph.getNodeList());
            graph.clearNode();
            for (NodeProto node : old) {
                boolean candidate = isStandard(node.getDomain())
                        && node.getInputCount() > 1
                        && node.getOutputCount() > 0
                        && !constants.has(node.getInput(0));
                boolean replaced = candidate
                        && switch (node.getOpType()) {
                            case "MatMul", "Gemm" -> product(node);
                            case "LSTM" -> lstm(node);
                            default -> false;
                        };
                if (replaced) {
                    nodes++;
                } else {
                    NodeProto.Builder kept = node.toBuilder();
                    Graphs.bodies(kept).forEach(body -> new Pass(body, constants).run());
                    graph.addNode(kept);
                }
            }
        }

        /** A MatMul is a Gemm with no attribute and no third input. */
        private boolean product(NodeProto node) {
            Int8Weights weights = weights(node.getInput(1), 2, isSet(node, "transB"), factor(node, "alpha"))
                    .orElse(null);
            if (weights == null) {
                return false;
            }
            String x = isSet(node, "transA")
                    ? add(node, "Transpose", node.getInput(0)).getOutput(0)
                    : node.getInput(0);
            NodeProto.Builder last;
            if (standardOperators) {
                NodeProto.Builder quantized = add(node, "DynamicQuantizeLinear", x);
                quantized.addOutput(quantized.getOutput(0) + "/scale").addOutput(quantized.getOutput(0) + "/offset");
                String sums = add(
                                node,
                                "MatMulInteger",
                                quantized.getOutput(0),
                                weights.values().getName(),
                                quantized.getOutput(2))
                        .getOutput(0);
                NodeProto.Builder cast = add(node, "Cast", sums);
                cast.addAttributeBuilder()
                        .setName("to")
                        .setType(AttributeProto.AttributeType.INT)
                        .setI(DataType.FLOAT_VALUE);
                String scales = add(
                                node,
                                "Mul",
                                quantized.getOutput(1),
                                weights.scales().getName())
                        .getOutput(0);
                last = add(node, "Mul", cast.getOutput(0), scales);
            } else {
                last = add(
                                node,
                                "DynamicQuantizeMatMul",
                                x,
                                weights.values().getName(),
                                weights.scales().getName())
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
            List<Int8Weights> both = isSet(node, "layout")
                    ? List.of()
                    : node.getInputList().stream()
                            .skip(1)
                            .limit(2)
                            .flatMap(name -> weights(name, 3, true, 1).stream())
                            .toList();
            if (both.size() < 2) {
                return false;
            }
            NodeProto.Builder quantized = node.toBuilder()
                    .setOpType("DynamicQuantizeLSTM")
                    .setDomain(microsoft())
                    .clearAttribute();
            node.getAttributeList().stream()
                    .filter(one -> !one.getName().equals("layout"))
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

        private Optional<Int8Weights> weights(String name, int rank, boolean outputFirst, float factor) {
            List<Object> key = List.of(name, rank, outputFirst, factor);
            return Optional.ofNullable(shared.get(key))
                    .or(() -> constants.floats(name, rank).map(floats -> {
                        Int8Weights made = Int8Weights.of(name + "/int8_" + matrices++, floats, outputFirst, factor);
                        graph.addInitializer(made.values())
                                .addInitializer(made.scales())
                                .addInitializer(made.offsets());
                        shared.put(key, made);
                        return made;
                    }));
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
