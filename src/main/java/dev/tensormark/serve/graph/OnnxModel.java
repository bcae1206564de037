package dev.tensormark.serve.graph;

import static java.util.stream.Collectors.joining;

import dev.tensormark.common.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import onnx.Onnx.AttributeProto;
import onnx.Onnx.GraphProto;
import onnx.Onnx.ModelProto;
import onnx.Onnx.NodeProto;
import onnx.Onnx.TensorProto;
import onnx.Onnx.TensorProto.DataType;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.math.NumberUtils;

/** Reads an ONNX file. */
final class OnnxModel {
    /** Protobuf's limit. Larger models keep their weights in other files. */
    private static final long MAX_BYTES = Integer.MAX_VALUE;

    private static final int GIT_LFS_POINTER_BYTES = 1024;
    private static final Pattern QUANTIZED_OPERATOR = Pattern.compile("(?i)quantize|^QLinear|Integer|NBits");

    private static final Pattern SIZE_FOLLOWS_DATA =
            Pattern.compile("^(NonZero|NonMaxSuppression|Unique|Compress|Loop)$");

    private OnnxModel() {}

    static ModelFile read(Path file) {
        MessageDigest digest = DigestUtils.getSha256Digest();
        ModelProto model = parse(file, digest);
        GraphProto graph = model.getGraph();
        List<String> weights = readWeightFiles(file, graph, digest);
        List<Port> outputs = graph.getOutputList().stream().map(OnnxPorts::port).toList();
        if (outputs.stream().allMatch(Port::isOptional)) {
            throw ModelFile.refusal(
                    file,
                    "has only outputs of the optional type, which Java cannot read safely. Export them as tensors.");
        }
        return new ModelFile(
                file,
                "ONNX, opset " + opsets(model),
                HexFormat.of().formatHex(digest.digest()),
                weights,
                OnnxPorts.inputs(graph),
                outputs,
                ownPrecisions(graph),
                OnnxPorts.tableRows(graph),
                nodes(graph).map(NodeProto::getOpType).anyMatch(SIZE_FOLLOWS_DATA.asPredicate()),
                nodes(graph).anyMatch(node -> node.getOpType().startsWith("DynamicQuantize")),
                Lineage.ofOutputs(model),
                // Before version 4 every weight had to be listed, so it says nothing there.
                model.getIrVersion() < 4
                        ? 0
                        : ListedWeights.in(graph, model.getIrVersion()).size(),
                model.getDocString().equals(MetricGan.DESCRIPTION));
    }

    private static String opsets(ModelProto model) {
        return model.getOpsetImportList().stream()
                .map(set -> (set.getDomain() + " " + set.getVersion()).strip())
                .distinct()
                .sorted()
                .collect(joining(", "));
    }

    private static Stream<NodeProto> nodes(GraphProto graph) {
        return graph.getNodeList().stream().flatMap(OnnxModel::withBodies);
    }

    /** The node, and those in the bodies of its branches or its loop. */
    static Stream<NodeProto> withBodies(NodeProto node) {
        return Stream.concat(
                Stream.of(node),
                node.getAttributeList().stream().filter(AttributeProto::hasG).flatMap(body -> nodes(body.getG())));
    }

    private static ModelProto parse(Path file, MessageDigest digest) {
        if (file.toFile().length() > MAX_BYTES) {
            throw ModelFile.refusal(
                    file, "is over ONNX's limit of 2 GiB. Export it with its weights as external data.");
        }
        try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
            ModelProto model = ModelProto.parseFrom(in);
            // A file cut between two fields still parses. The operator sets are written after the graph.
            if (model.getGraph().getOutputCount() == 0 || model.getOpsetImportCount() == 0) {
                throw damaged(file);
            }
            return model;
        } catch (IOException e) {
            throw damaged(file);
        } catch (OutOfMemoryError e) {
            throw ModelFile.refusal(file, "does not fit in the Java heap. Start java with a larger -Xmx.");
        }
    }

    private static BadInputException damaged(Path file) {
        return isGitLfsPointer(file)
                ? ModelFile.refusal(file, "is a Git LFS pointer, not the model itself. Run 'git lfs pull'.")
                : ModelFile.refusal(file, "is truncated or is not an ONNX file. Copy or export it again.");
    }

    private static boolean isGitLfsPointer(Path file) {
        try {
            return Files.size(file) < GIT_LFS_POINTER_BYTES
                    && Files.readString(file).contains("git-lfs");
        } catch (IOException notText) {
            return false;
        }
    }

    private static List<String> readWeightFiles(Path file, GraphProto graph, MessageDigest digest) {
        Map<String, Long> sizes = new TreeMap<>();
        for (TensorProto weights : constants(graph).toList()) {
            Map<String, String> where = new HashMap<>();
            weights.getExternalDataList().forEach(entry -> where.put(entry.getKey(), entry.getValue()));
            if (where.containsKey("location")) {
                sizes.merge(
                        where.get("location"),
                        NumberUtils.toLong(where.get("offset")) + NumberUtils.toLong(where.get("length")),
                        Math::max);
            }
        }
        sizes.forEach((name, size) -> ModelFile.addWeights(file, name, size, digest));
        return List.copyOf(sizes.keySet());
    }

    private static Stream<TensorProto> constants(GraphProto graph) {
        Stream<TensorProto> inNodes = nodes(graph)
                .flatMap(node -> node.getAttributeList().stream())
                .flatMap(attribute ->
                        Stream.concat(Stream.of(attribute.getT()), attribute.getG().getInitializerList().stream()));
        return Stream.concat(graph.getInitializerList().stream(), inNodes);
    }

    private static List<String> ownPrecisions(GraphProto graph) {
        Set<Integer> types = Stream.concat(
                        constants(graph).map(TensorProto::getDataType),
                        graph.getInputList().stream()
                                .map(input -> input.getType().getTensorType().getElemType()))
                .collect(Collectors.toSet());
        List<String> found = new ArrayList<>();
        if (types.contains(DataType.FLOAT16_VALUE)) {
            found.add("f16");
        }
        if (types.contains(DataType.BFLOAT16_VALUE)) {
            found.add("bf16");
        }
        if (nodes(graph).map(NodeProto::getOpType).anyMatch(QUANTIZED_OPERATOR.asPredicate())) {
            found.add("quantized");
        }
        return List.copyOf(found);
    }
}
