package dev.tensormark.workload.inference.model;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.Values;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.apiguardian.api.API;

/**
 * What must be known of a model before an engine loads it.
 *
 * @param format such as {@code ONNX, opset 17}
 * @param sha256 the digest of the file, followed by any files of weights
 * @param bytes of those files together
 * @param ownPrecisions number formats other than f32 that the file prescribes for its arithmetic
 * @param tableRows for each input whose values pick rows of a table, the rows of the smallest such table
 * @param sizesFollowData whether an output's size can depend on the inputs' values
 */
@API(status = INTERNAL)
public record ModelFile(
        Path file,
        String format,
        String sha256,
        long bytes,
        List<Port> inputs,
        List<Port> outputs,
        List<String> ownPrecisions,
        Map<String, Long> tableRows,
        boolean sizesFollowData) {
    /**
     * Reads an ONNX or OpenVINO IR file.
     *
     * @throws BadInputException if the file is missing or damaged
     */
    public static ModelFile read(Path file) {
        if (!Files.isRegularFile(file)) {
            String problem = Files.isDirectory(file) ? "is a folder" : "does not exist";
            throw refusal(
                    file,
                    problem + ". Give the path of an ONNX file or an OpenVINO .xml file, or " + MetricGan.NAME + ".");
        }
        if (!Files.isReadable(file)) {
            throw refusal(file, "cannot be read. Check its permissions.");
        }
        return isIr(file) ? IrModel.read(file) : OnnxModel.read(file);
    }

    public static boolean isIr(Path file) {
        return Values.fold(file.toString()).endsWith(".xml");
    }

    /** Checks that a file of weights is there and long enough, and adds it to the digest. Returns its length. */
    static long addWeights(Path file, String name, long size, MessageDigest digest) {
        File weights = new File(file.toFile().getParentFile(), name);
        if (!weights.isFile()) {
            throw refusal(file, "keeps weights in " + name + ", which is missing. Put it beside the model.");
        }
        if (weights.length() < size) {
            throw refusal(file, "keeps weights in " + name + ", which is truncated. Copy or export it again.");
        }
        try {
            DigestUtils.updateDigest(digest, weights);
            return weights.length();
        } catch (IOException e) {
            throw refusal(file, "keeps weights in " + name + ", which cannot be read. Check its permissions.");
        }
    }

    static BadInputException refusal(Path file, String problem) {
        return new BadInputException("The model " + file + " " + problem);
    }
}
