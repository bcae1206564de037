package dev.tensormark.serve.graph;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Values;
import dev.tensormark.common.WorkloadException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.SystemUtils;
import org.jspecify.annotations.Nullable;

/**
 * What must be known of a model before an engine loads it.
 *
 * @param format such as {@code ONNX, opset 17}
 * @param sha256 the digest of the file, followed by any files of weights
 * @param weightFiles their names, from the model's folder
 * @param ownPrecisions number formats other than f32 that the file prescribes for its arithmetic
 * @param tableRows for each input whose values pick rows of a table, the rows of the smallest such table
 * @param sizesFollowData whether an output's size can depend on the inputs' values
 * @param sharesScales whether it quantizes values in each call, with one scale for all rows of the batch
 * @param lineages for each output
 * @param weightsAsInputs how many weights a caller could replace, which keeps ONNX Runtime from optimizing with them
 * @param untrained whether it is the built-in model, or was made from it
 */
public record ModelFile(
        Path file,
        String format,
        String sha256,
        List<String> weightFiles,
        List<Port> inputs,
        List<Port> outputs,
        List<String> ownPrecisions,
        Map<String, Long> tableRows,
        boolean sizesFollowData,
        boolean sharesScales,
        List<Lineage> lineages,
        int weightsAsInputs,
        boolean untrained) {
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

    /** A user's file, or for null and for its name the built-in model. */
    public static ModelFile orBuiltIn(@Nullable Path file) {
        return read(isBuiltIn(file) ? BuiltInModel.FILE : requireNonNull(file));
    }

    public static boolean isBuiltIn(@Nullable Path file) {
        return file == null || file.toString().equals(MetricGan.NAME);
    }

    /** Of all its files together. */
    public long bytes() {
        return file.toFile().length()
                + weightFiles.stream()
                        .mapToLong(name -> file.resolveSibling(name).toFile().length())
                        .sum();
    }

    /** Whether a call writes this output into memory of a size that is known beforehand. */
    public boolean canBind(int output) {
        return !sizesFollowData
                && !lineages.get(output).random()
                && inputs.stream()
                        .noneMatch(
                                input -> input.name().equals(outputs.get(output).name()));
    }

    /**
     * The same model where an engine will load it. Engines refuse weights that a link leads to, as in the Hugging Face cache,
     * so such a model is copied into a temporary folder that goes with the JVM.
     */
    public ModelFile withoutLinks() {
        List<Path> parts = Stream.concat(Stream.of(file), weightFiles.stream().map(file::resolveSibling))
                .map(part -> part.toAbsolutePath().normalize())
                .toList();
        Path folder = requireNonNull(parts.get(0).getParent());
        // A name that leaves the folder is for the engine to refuse.
        if (weightFiles.isEmpty()
                || parts.stream().noneMatch(Files::isSymbolicLink)
                || !parts.stream().allMatch(part -> part.startsWith(folder))) {
            return this;
        }
        try {
            Path copy = Files.createTempDirectory("tensormark-model-");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> FileUtils.deleteQuietly(copy.toFile())));
            for (Path part : parts) {
                FileUtils.copyFile(
                        part.toRealPath().toFile(),
                        copy.resolve(folder.relativize(part)).toFile());
            }
            return at(copy.resolve(folder.relativize(parts.get(0))));
        } catch (IOException e) {
            throw new WorkloadException("The model " + file + " lies behind links and cannot be copied to "
                    + SystemUtils.JAVA_IO_TMPDIR + ": " + e.getMessage() + ". Make room there.");
        }
    }

    /** Copies all its files into a subfolder that is named after their content, and returns the copy's path. */
    public Path copyUnder(Path folder) throws IOException {
        Path copy = folder.resolve("reference-" + sha256.substring(0, 12)).resolve(file.getFileName());
        for (String name : Stream.concat(Stream.of(String.valueOf(file.getFileName())), weightFiles.stream())
                .toList()) {
            if (!copy.resolveSibling(name)
                    .normalize()
                    .startsWith(requireNonNull(copy.normalize().getParent()))) {
                throw refusal(file, "keeps weights in " + name + ", outside its folder. Export it again.");
            }
            File target = copy.resolveSibling(name).toFile();
            if (!FileUtils.contentEquals(file.resolveSibling(name).toFile(), target)) {
                FileUtils.copyFile(file.resolveSibling(name).toRealPath().toFile(), target);
            }
        }
        return copy;
    }

    /** The same inputs and outputs in another file. */
    public ModelFile at(Path other) {
        return with(other, outputs, lineages);
    }

    /** With these inner values of the graph as further outputs, unless they are outputs already. */
    public ModelFile exposing(Collection<String> values) {
        List<Port> more = values.stream()
                .distinct()
                .filter(name -> outputs.stream().noneMatch(port -> port.name().equals(name)))
                .map(name -> new Port(name, null, "an inner value", null))
                .toList();
        return with(
                file,
                Stream.concat(outputs.stream(), more.stream()).toList(),
                Stream.concat(lineages.stream(), more.stream().map(port -> Lineage.PLAIN))
                        .toList());
    }

    private ModelFile with(Path file, List<Port> outputs, List<Lineage> lineages) {
        return new ModelFile(
                file,
                format,
                sha256,
                weightFiles,
                inputs,
                outputs,
                ownPrecisions,
                tableRows,
                sizesFollowData,
                sharesScales,
                lineages,
                weightsAsInputs,
                untrained);
    }

    public static boolean isIr(Path file) {
        return Values.fold(file.toString()).endsWith(".xml");
    }

    /** Checks that a file of weights is there and long enough, and adds it to the digest.  */
    static void addWeights(Path file, String name, long size, MessageDigest digest) {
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
    }

    static BadInputException refusal(Path file, String problem) {
        return new BadInputException("The model " + file + " " + problem);
    }
}
