package dev.tensormark.serve.rewrite;

import static java.util.stream.Collectors.joining;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.Values;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.serve.graph.ListedWeights;
import dev.tensormark.serve.graph.ModelFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import onnx.Onnx.ModelProto;
import onnx.Onnx.StringStringEntryProto;
import onnx.Onnx.ValueInfoProto;
import org.apache.commons.lang3.SystemUtils;
import org.jspecify.annotations.Nullable;

/**
 * A model in one file, with no weights among its inputs and none unused.
 *
 * @param quantizedNodes 0 unless int8 was asked for
 * @param unlisted the inputs that it no longer has
 * @param leftInFloat a sentence for each reason why nodes were not quantized
 */
public record Optimized(ModelProto model, int quantizedNodes, List<String> unlisted, List<String> leftInFloat) {
    private static final String MARK = "tensormark.optimized";
    /** Protobuf's limit, less some room for what is added. */
    private static final long MAX_BYTES = 2_000L << 20;
    /** From this version of the format on, a weight need not be an input. */
    private static final int IR_VERSION = 4;

    private static final int NAMES_SHOWN = 8;

    /**
     * What the user chose.
     *
     * @param allBits whether int8 weights use all 8 bits, which is closer and slower
     * @param keepFloat for the names of nodes, or null
     * @param keepInputs those with a stored value that must stay, though they look like weights
     */
    public record Choices(
            boolean int8, boolean allBits, @Nullable Pattern keepFloat, List<String> keepInputs) {}

    public static Optimized of(ModelFile original, boolean int8) {
        return of(original, new Choices(int8, false, null, List.of()));
    }

    /**
     * Rewrites the model in memory.
     *
     * @throws UnavailableException if the model is too large, or int8 is asked for and it has nothing to quantize
     */
    public static Optimized of(ModelFile original, Choices choices) {
        if (ModelFile.isIr(original.file())) {
            throw new UnavailableException(
                    "Only an ONNX model can be rewritten, and " + original.file() + " is in OpenVINO's IR format.");
        }
        if (original.bytes() > MAX_BYTES) {
            throw new UnavailableException("The model and its weights are over the limit of 2000 MiB for rewriting.");
        }
        try {
            return rewrite(original, choices);
        } catch (IOException e) {
            throw new BadInputException("The model " + original.file() + " cannot be read: " + e.getMessage()
                    + ". Copy or export it again.");
        } catch (OutOfMemoryError e) {
            throw new BadInputException("Rewriting the model " + original.file()
                    + " does not fit in the Java heap. Start java with a larger -Xmx.");
        }
    }

    /** Whether the file holds what was made from this very model, and so can be made again. */
    public static boolean isIn(Path file, ModelFile original) {
        try {
            return parse(file).getMetadataPropsList().contains(markOf(original));
        } catch (IOException somethingElse) {
            return false;
        }
    }

    /** The first few. */
    public static String list(List<String> names) {
        return names.stream().limit(NAMES_SHOWN).collect(joining(", "))
                + (names.size() > NAMES_SHOWN ? " and " + (names.size() - NAMES_SHOWN) + " more" : "");
    }

    private static Optimized rewrite(ModelFile original, Choices choices) throws IOException {
        ModelProto parsed = parse(original.file());
        List<String> inputs = parsed.getGraph().getInputList().stream()
                .map(ValueInfoProto::getName)
                .toList();
        choices.keepInputs.stream().filter(name -> !inputs.contains(name)).forEach(name -> {
            throw new BadInputException(Values.unknown("input", name, inputs));
        });
        List<String> unlisted = ListedWeights.in(parsed.getGraph(), parsed.getIrVersion()).stream()
                .filter(name -> !choices.keepInputs.contains(name))
                .toList();
        ModelProto.Builder model = parsed.toBuilder().setIrVersion(Math.max(IR_VERSION, parsed.getIrVersion()));
        Graphs.keepZeros(model.getGraphBuilder().getNodeBuilderList());
        model.getFunctionsBuilderList().forEach(function -> Graphs.keepZeros(function.getNodeBuilderList()));
        Graphs.embedWeights(model.getGraphBuilder(), original.file());
        Graphs.unlist(model.getGraphBuilder(), Set.copyOf(unlisted));
        Graphs.prune(model.getGraphBuilder());
        Quantizer.Outcome outcome = choices.int8
                ? Quantizer.quantize(model.build(), choices.keepFloat, choices.allBits)
                : new Quantizer.Outcome(model, 0, Map.of());
        List<String> left = outcome.leftInFloat().entrySet().stream()
                .map(why -> list(why.getValue()) + " stays in float: " + why.getKey() + ".")
                .toList();
        if (choices.int8 && outcome.nodes() == 0) {
            throw new UnavailableException(
                    left.isEmpty()
                            ? "The model has nothing to quantize: int8 needs an LSTM, MatMul or Gemm with f32 weights."
                            : "No node of the model can be quantized. " + String.join(" ", left));
        }
        List<StringStringEntryProto> others = parsed.getMetadataPropsList().stream()
                .filter(entry -> !entry.getKey().equals(MARK))
                .toList();
        ModelProto plain =
                outcome.model().clearMetadataProps().addAllMetadataProps(others).build();
        ModelProto marked = plain.toBuilder().addMetadataProps(markOf(original)).build();
        return new Optimized(
                !choices.int8 && marked.getSerializedSize() > original.bytes() ? plain : marked,
                outcome.nodes(),
                unlisted,
                left);
    }

    /** A file that goes with the JVM. */
    public Path toTemporaryFile() {
        try {
            Path file = Files.createTempFile("tensormark-int8-", ".onnx");
            file.toFile().deleteOnExit();
            return Files.write(file, model.toByteArray());
        } catch (IOException e) {
            throw new WorkloadException("The quantized model cannot be written to " + SystemUtils.JAVA_IO_TMPDIR + ": "
                    + e.getMessage() + ". Make room there.");
        }
    }

    private static StringStringEntryProto markOf(ModelFile original) {
        return StringStringEntryProto.newBuilder()
                .setKey(MARK)
                .setValue("from sha256 " + original.sha256())
                .build();
    }

    private static ModelProto parse(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return ModelProto.parseFrom(in);
        }
    }
}
