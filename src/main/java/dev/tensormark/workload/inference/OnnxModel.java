package dev.tensormark.workload.inference;

import dev.tensormark.workload.BadInputException;
import java.io.File;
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
import onnx.Onnx.GraphProto;
import onnx.Onnx.ModelProto;
import onnx.Onnx.NodeProto;
import onnx.Onnx.TensorProto;
import onnx.Onnx.TensorProto.DataType;
import onnx.Onnx.ValueInfoProto;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * What must be known of an ONNX file before an engine loads it.
 *
 * @param sha256 the digest of the file, followed by any files of external weights
 * @param ownPrecisions number formats other than f32 that the file prescribes for its arithmetic
 */
record OnnxModel(Path file, String sha256, ModelInput input, List<String> outputNames, List<String> ownPrecisions) {
    /** Protobuf's limit. Larger models keep their weights in other files. */
    private static final long MAX_BYTES = Integer.MAX_VALUE;

    private static final int GIT_LFS_POINTER_BYTES = 1024;
    private static final Pattern QUANTIZED_OPERATOR = Pattern.compile("(?i)quantize|^QLinear|Integer|NBits");

    /** @throws BadInputException if the file is missing, damaged, or of a kind that cannot be timed */
    static OnnxModel read(Path file) {
        MessageDigest digest = DigestUtils.getSha256Digest();
        GraphProto graph = parse(file, digest).getGraph();
        readWeightFiles(file, graph, digest);
        graph.getOutputList().forEach(output -> checkFloat32(file, "output", output));
        return new OnnxModel(
                file,
                HexFormat.of().formatHex(digest.digest()),
                input(file, graph),
                graph.getOutputList().stream().map(ValueInfoProto::getName).toList(),
                ownPrecisions(graph));
    }

    private static ModelProto parse(Path file, MessageDigest digest) {
        if (!Files.isRegularFile(file)) {
            String problem = Files.isDirectory(file) ? "is a folder" : "does not exist";
            throw refusal(file, problem + ". Give the path of an ONNX file, or " + MetricGan.NAME + ".");
        }
        if (!Files.isReadable(file)) {
            throw refusal(file, "cannot be read. Check its permissions.");
        }
        if (file.toFile().length() > MAX_BYTES) {
            throw refusal(file, "is over ONNX's limit of 2 GiB. Export it with its weights as external data.");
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
            throw refusal(file, "does not fit in the Java heap. Start java with a larger -Xmx.");
        }
    }

    private static BadInputException damaged(Path file) {
        return isGitLfsPointer(file)
                ? refusal(file, "is a Git LFS pointer, not the model itself. Run 'git lfs pull'.")
                : refusal(file, "is truncated or is not an ONNX file. Copy or export it again.");
    }

    private static boolean isGitLfsPointer(Path file) {
        try {
            return Files.size(file) < GIT_LFS_POINTER_BYTES
                    && Files.readString(file).contains("git-lfs");
        } catch (IOException notText) {
            return false;
        }
    }

    /** Checks that each file of external weights is there and long enough, and adds it to the digest. */
    private static void readWeightFiles(Path file, GraphProto graph, MessageDigest digest) {
        Map<String, Long> sizes = new TreeMap<>();
        for (TensorProto weights : graph.getInitializerList()) {
            Map<String, String> where = new HashMap<>();
            weights.getExternalDataList().forEach(entry -> where.put(entry.getKey(), entry.getValue()));
            if (where.containsKey("location")) {
                sizes.merge(
                        where.get("location"),
                        NumberUtils.toLong(where.get("offset")) + NumberUtils.toLong(where.get("length")),
                        Math::max);
            }
        }
        sizes.forEach((name, size) -> {
            File weights = new File(file.toFile().getParentFile(), name);
            if (!weights.isFile()) {
                throw refusal(file, "keeps weights in " + name + ", which is missing. Put it beside the model.");
            }
            if (weights.length() < size) {
                throw refusal(file, "keeps weights in " + name + ", which is truncated. Copy or export it again.");
            }
            try {
                DigestUtils.updateDigest(digest, weights);
            } catch (IOException e) {
                throw refusal(file, "keeps weights in " + name + ", which cannot be read. Check its permissions.");
            }
        });
    }

    private static ModelInput input(Path file, GraphProto graph) {
        // Older exporters list the weights as inputs too.
        Set<String> weights =
                graph.getInitializerList().stream().map(TensorProto::getName).collect(Collectors.toSet());
        List<ValueInfoProto> inputs = graph.getInputList().stream()
                .filter(input -> !weights.contains(input.getName()))
                .toList();
        if (inputs.size() != 1) {
            throw unsupported(file, "has " + inputs.size() + " inputs");
        }
        ValueInfoProto input = inputs.get(0);
        checkFloat32(file, "input", input);
        List<ModelInput.Axis> axes = input.getType().getTensorType().getShape().getDimList().stream()
                .map(axis -> new ModelInput.Axis(axis.getDimValue(), axis.getDimParam()))
                .toList();
        if (axes.size() < 2) {
            throw unsupported(file, "declares fewer than two axes for its input '" + input.getName() + "'");
        }
        return new ModelInput(input.getName(), axes);
    }

    private static void checkFloat32(Path file, String role, ValueInfoProto value) {
        if (value.getType().getTensorType().getElemType() != DataType.FLOAT_VALUE) {
            throw unsupported(file, "has an " + role + " '" + value.getName() + "' that is not a float32 tensor");
        }
    }

    private static List<String> ownPrecisions(GraphProto graph) {
        Set<Integer> types = graph.getInitializerList().stream()
                .map(TensorProto::getDataType)
                .collect(Collectors.toSet());
        List<String> found = new ArrayList<>();
        if (types.contains(DataType.FLOAT16_VALUE)) {
            found.add("f16");
        }
        if (types.contains(DataType.BFLOAT16_VALUE)) {
            found.add("bf16");
        }
        if (graph.getNodeList().stream().map(NodeProto::getOpType).anyMatch(QUANTIZED_OPERATOR.asPredicate())) {
            found.add("quantized");
        }
        return List.copyOf(found);
    }

    private static BadInputException unsupported(Path file, String problem) {
        return refusal(file, problem + ". Export it with one float32 input, batch axis first, and float32 outputs.");
    }

    private static BadInputException refusal(Path file, String problem) {
        return new BadInputException("The model " + file + " " + problem);
    }
}
