package dev.tensormark.workload.inference.rewrite;

import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.UnavailableException;
import dev.tensormark.workload.WorkloadException;
import dev.tensormark.workload.inference.model.ModelFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import onnx.Onnx.ModelProto;
import onnx.Onnx.StringStringEntryProto;
import org.apache.commons.lang3.SystemUtils;

/**
 * A model in one file, with no weights among its inputs and none unused.
 *
 * @param quantizedNodes 0 unless int8 was asked for
 */
public record Optimized(ModelProto model, int quantizedNodes) {
    private static final String MARK = "tensormark.optimized";

    /** Protobuf's limit, less some room for what is added. */
    private static final long MAX_BYTES = 2_000L << 20;

    /** From this version of the format on, a weight need not be an input. */
    private static final int IR_VERSION = 4;

    /** Rewrites the model in memory.
     *
     * @throws UnavailableException if the model is too large, or int8 is asked for and it has nothing to quantize */
    public static Optimized of(ModelFile original, boolean int8) {
        if (ModelFile.isIr(original.file())) {
            throw new UnavailableException(
                    "Only an ONNX model can be rewritten, and " + original.file() + " is in OpenVINO's IR format.");
        }
        if (original.bytes() > MAX_BYTES) {
            throw new UnavailableException("The model and its weights are over the limit of 2000 MiB for rewriting.");
        }
        try {
            ModelProto.Builder model = parse(original.file()).toBuilder();
            model.setIrVersion(Math.max(IR_VERSION, model.getIrVersion()));
            Graphs.embedWeights(model.getGraphBuilder(), original.file());
            Graphs.unlistWeights(model.getGraphBuilder());
            int quantized = int8 ? Quantizer.quantize(model) : 0;
            if (int8 && quantized == 0) {
                throw new UnavailableException(
                        "The model has nothing to quantize: int8 needs an LSTM, MatMul or Gemm with f32 weights.");
            }
            Graphs.prune(model.getGraphBuilder());
            if (!isMarked(model.getMetadataPropsList())) {
                model.addMetadataPropsBuilder().setKey(MARK).setValue("from sha256 " + original.sha256());
            }
            return new Optimized(model.build(), quantized);
        } catch (IOException e) {
            throw new BadInputException("The model " + original.file() + " cannot be read: " + e.getMessage()
                    + ". Copy or export it again.");
        } catch (OutOfMemoryError e) {
            throw new BadInputException("Rewriting the model " + original.file()
                    + " does not fit in the Java heap. Start java with a larger -Xmx.");
        }
    }

    /** Whether the file holds such a model, which can be made again. */
    public static boolean isIn(Path file) {
        try {
            return isMarked(parse(file).getMetadataPropsList());
        } catch (IOException somethingElse) {
            return false;
        }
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

    private static boolean isMarked(List<StringStringEntryProto> metadata) {
        return metadata.stream().anyMatch(entry -> entry.getKey().equals(MARK));
    }

    private static ModelProto parse(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return ModelProto.parseFrom(in);
        }
    }
}
