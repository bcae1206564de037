package dev.tensormark.workload.inference;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tensormark.common.Program;
import dev.tensormark.common.Quantities;
import dev.tensormark.common.Reasons;
import dev.tensormark.common.Scratch;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.workload.inference.model.ElementType;
import dev.tensormark.workload.inference.model.Port;
import dev.tensormark.workload.inference.model.Tensor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.concurrent.TimeoutException;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.SystemUtils;
import org.apache.commons.lang3.math.NumberUtils;

/** The user's command, which is given two folders of {@code OUTPUT/CALL.npy} and prints a number. It owns the folders. */
final class ScoringProgram implements Scorer {
    private static final Duration LIMIT = Duration.ofSeconds(90);
    private static final List<String> SIDES = List.of("reference", "candidate");
    private static final int NPY_ALIGNMENT = 64;
    private static final int NPY_PREFIX = 10;

    private final String command;
    private final Map<Integer, String> folders = new TreeMap<>();
    private final Scratch scratch = Uncheck.get(Scratch::new);
    private int calls;

    ScoringProgram(String command, List<Port> outputs, List<Integer> answers) {
        this.command = command;
        for (int index : answers) {
            String name = outputs.get(index).name().replaceAll("[^\\w.-]|^\\.", "_");
            folders.put(index, folders.values().stream().anyMatch(name::equalsIgnoreCase) ? name + "_" + index : name);
        }
    }

    @Override
    public void add(Map<Integer, Tensor> reference, Map<Integer, Tensor> candidate) {
        if (reference.isEmpty()) {
            return;
        }
        String file = String.format(Locale.ROOT, "%06d.npy", calls++);
        folders.forEach((index, folder) -> {
            Tensor expected = reference.get(index);
            Tensor actual = candidate.get(index);
            if (expected != null && actual != null) {
                Uncheck.run(() -> write(expected, side(0).resolve(folder).resolve(file)));
                Uncheck.run(() -> write(actual, side(1).resolve(folder).resolve(file)));
            }
        });
    }

    private Path side(int index) {
        return scratch.path().resolve(SIDES.get(index));
    }

    /** Half precision is widened, so that a scorer need know only one kind of float. */
    private static void write(Tensor given, Path file) throws IOException {
        Tensor values =
                given.type().isFloating() && given.type().bytes() < Float.BYTES ? given.as(ElementType.FLOAT32) : given;
        String header = "{'descr': '" + (ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN ? '<' : '>')
                + values.type().inNpy + "', 'fortran_order': False, 'shape': ("
                + values.shape().sizes().stream().map(size -> size + ", ").collect(joining()) + "), }";
        int length = ((NPY_PREFIX + header.length()) / NPY_ALIGNMENT + 1) * NPY_ALIGNMENT - NPY_PREFIX;
        Files.createDirectories(file.getParent());
        Files.writeString(
                file,
                "\u0093NUMPY\1\0" + (char) (length & 0xff) + (char) (length >> 8)
                        + StringUtils.rightPad(header, length - 1) + "\n",
                StandardCharsets.ISO_8859_1);
        try (FileChannel out = FileChannel.open(file, StandardOpenOption.APPEND)) {
            for (ByteBuffer left = values.memory().duplicate().clear(); left.hasRemaining(); ) {
                out.write(left);
            }
        }
    }

    @Override
    public OptionalDouble score() {
        if (calls == 0) {
            return OptionalDouble.empty();
        }
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        List<String> line = SystemUtils.IS_OS_WINDOWS
                ? List.of("cmd", "/c", command, side(0).toString(), side(1).toString())
                : List.of("sh", "-c", command + " \"$@\"", "sh", side(0).toString(), side(1).toString());
        try {
            if (!new Program(line, LIMIT).succeeds(printed, errors)) {
                throw failure("failed: " + Reasons.tidy(errors.toString(UTF_8)));
            }
        } catch (IOException | TimeoutException e) {
            throw failure("did not start, or took over " + Quantities.format(LIMIT) + ".");
        }
        double score = NumberUtils.toDouble(printed.toString(UTF_8).strip(), Double.NaN);
        if (!Double.isFinite(score)) {
            throw failure(
                    "printed '" + StringUtils.abbreviate(printed.toString(UTF_8).strip(), 200) + "'.");
        }
        return OptionalDouble.of(score);
    }

    private WorkloadException failure(String problem) {
        return new WorkloadException("The scorer '" + command + "' " + problem
                + " It is given the reference's and the candidate's folder, and must print one number.");
    }

    @Override
    public void close() {
        scratch.close();
    }
}
