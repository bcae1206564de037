package dev.tensormark.serve.rewrite;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import onnx.Onnx.AttributeProto;
import onnx.Onnx.AttributeProto.AttributeType;
import onnx.Onnx.GraphProto;
import onnx.Onnx.NodeProto;
import onnx.Onnx.TensorProto;
import onnx.Onnx.ValueInfoProto;
import org.apache.commons.lang3.math.NumberUtils;
import org.nd4j.shade.protobuf.ByteString;
import org.nd4j.shade.protobuf.UnknownFieldSet;

/** Edits that keep a graph's answer. Each reaches into the bodies of branches and loops. */
final class Graphs {
    private Graphs() {}

    static List<GraphProto.Builder> bodies(NodeProto.Builder node) {
        return node.getAttributeBuilderList().stream()
                .filter(AttributeProto.Builder::hasG)
                .map(AttributeProto.Builder::getGBuilder)
                .toList();
    }

    /** Moves weights from the files beside a model into it. */
    static void embedWeights(GraphProto.Builder graph, Path model) throws IOException {
        for (TensorProto.Builder weights : graph.getInitializerBuilderList()) {
            embed(weights, model);
        }
        for (NodeProto.Builder node : graph.getNodeBuilderList()) {
            for (AttributeProto.Builder attribute : node.getAttributeBuilderList()) {
                if (attribute.hasT()) {
                    embed(attribute.getTBuilder(), model);
                } else if (attribute.hasG()) {
                    embedWeights(attribute.getGBuilder(), model);
                }
            }
        }
    }

    static void unlist(GraphProto.Builder graph, Collection<String> names) {
        List<ValueInfoProto> inputs = graph.getInputList().stream()
                .filter(input -> !names.contains(input.getName()))
                .toList();
        graph.clearInput().addAllInput(inputs);
    }

    /**
     * ONNX is proto2, where an attribute of zero is written, and an absent one means the operator's default. These classes are
     * proto3, which drops a zero, so it is put back as a field that they do not know.
     */
    static void keepZeros(List<NodeProto.Builder> nodes) {
        for (NodeProto.Builder node : nodes) {
            for (AttributeProto.Builder attribute : node.getAttributeBuilderList()) {
                UnknownFieldSet.Builder fields = attribute.getUnknownFields().toBuilder();
                UnknownFieldSet.Field.Builder zero = UnknownFieldSet.Field.newBuilder();
                AttributeType type =
                        attribute.getRefAttrName().isEmpty() ? attribute.getType() : AttributeType.UNDEFINED;
                if (type == AttributeType.INT && attribute.getI() == 0) {
                    fields.addField(
                            AttributeProto.I_FIELD_NUMBER, zero.addVarint(0).build());
                } else if (type == AttributeType.FLOAT && attribute.getF() == 0) {
                    fields.addField(
                            AttributeProto.F_FIELD_NUMBER,
                            zero.addFixed32(Float.floatToIntBits(attribute.getF()))
                                    .build());
                } else if (type == AttributeType.STRING && attribute.getS().isEmpty()) {
                    fields.addField(
                            AttributeProto.S_FIELD_NUMBER,
                            zero.addLengthDelimited(ByteString.EMPTY).build());
                }
                attribute.setUnknownFields(fields.build());
                attribute.getGraphsBuilderList().forEach(body -> keepZeros(body.getNodeBuilderList()));
            }
            bodies(node).forEach(body -> keepZeros(body.getNodeBuilderList()));
        }
    }

    /** Drops the weights that no output needs, and the nodes that only prepared them. Returns every name that is used. */
    static Set<String> prune(GraphProto.Builder graph) {
        // An optional input needs its stored value, used or not.
        Set<String> used = Stream.concat(graph.getOutputList().stream(), graph.getInputList().stream())
                .map(ValueInfoProto::getName)
                .collect(Collectors.toCollection(HashSet::new));
        // Until nothing is added, since some exporters do not write nodes in the order of their use.
        Set<Integer> live = new TreeSet<>();
        for (int before = -1; before < live.size(); ) {
            before = live.size();
            for (int i = graph.getNodeCount() - 1; i >= 0; i--) {
                NodeProto.Builder node = graph.getNodeBuilder(i);
                if (node.getOutputList().stream().anyMatch(used::contains) && live.add(i)) {
                    node.getInputList().stream()
                            .filter(input -> !input.isEmpty())
                            .forEach(used::add);
                    bodies(node).forEach(body -> used.addAll(prune(body)));
                }
            }
        }
        List<NodeProto> nodes = live.stream().map(graph::getNode).toList();
        List<TensorProto> weights = graph.getInitializerList().stream()
                .filter(tensor -> used.contains(tensor.getName()))
                .toList();
        List<ValueInfoProto> shapes = graph.getValueInfoList().stream()
                .filter(value -> used.contains(value.getName()))
                .toList();
        graph.clearNode()
                .addAllNode(nodes)
                .clearInitializer()
                .addAllInitializer(weights)
                .clearValueInfo()
                .addAllValueInfo(shapes);
        return used;
    }

    private static void embed(TensorProto.Builder weights, Path model) throws IOException {
        Map<String, String> where = new HashMap<>();
        weights.getExternalDataList().forEach(entry -> where.put(entry.getKey(), entry.getValue()));
        String location = where.get("location");
        if (location == null) {
            return;
        }
        Path folder = requireNonNull(model.toAbsolutePath().normalize().getParent());
        Path file = folder.resolve(location).normalize();
        if (!file.startsWith(folder)) {
            throw new BadInputException("The model " + model + " keeps weights in " + location
                    + ", outside its folder, which no engine accepts. Export it again.");
        }
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(NumberUtils.toLong(where.get("offset")));
            weights.setRawData(ByteString.copyFrom(
                            in.readNBytes(NumberUtils.toInt(where.get("length"), Integer.MAX_VALUE))))
                    .clearExternalData()
                    .clearDataLocation();
        }
    }
}
