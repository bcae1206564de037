package dev.tensormark.model.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tensormark.common.Program;
import dev.tensormark.common.Quantities;
import dev.tensormark.common.Reasons;
import dev.tensormark.common.Scratch;
import dev.tensormark.common.Shape;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.graph.Value;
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
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.SystemUtils;
import org.apache.commons.lang3.math.NumberUtils;

/** The user's command, which is given two folders of {@code OUTPUT/CALL.npy} and prints a number. It owns the folders. */
final class ScoringProgram extends Scorer {
    private static final Duration LIMIT = Duration.ofSeconds(90);
    private static final List<String> SIDES = List.of("reference", "candidate");
    private static final int NPY_ALIGNMENT = 64;
    private static final int NPY_PREFIX = 10;

    private final String command;
    private final Map<Integer, String> folders = new TreeMap<>();
    private final Scratch scratch = Uncheck.get(Scratch::new);

    /** The outputs that the command does not get in every call, and so cannot vouch for. */
    private final Set<Integer> unseen = new HashSet<>();

    private int calls;

    ScoringProgram(String command, List<Port> outputs, List<Integer> answers) {
        this.command = command;
        for (int index : answers) {
            String name = outputs.get(index).name().replaceAll("[^\\w.-]|^\\.", "_");
            folders.put(index, folders.values().stream().anyMatch(name::equalsIgnoreCase) ? name + "_" + index : name);
        }
    }

    @Override
    void add(Map<Integer, Pair> call) {
        String file = String.format(Locale.ROOT, "%06d.npy", calls++);
        folders.forEach((index, folder) -> {
            Pair pair = call.get(index);
            if (pair != null
                    && Stream.of(pair.expected(), pair.actual())
                            .allMatch(value -> value.isOneTensor() || value.isText())) {
                Uncheck.run(() -> write(pair.expected(), side(0).resolve(folder).resolve(file)));
                Uncheck.run(() -> write(pair.actual(), side(1).resolve(folder).resolve(file)));
            } else {
                unseen.add(index);
            }
        });
    }

    private Path side(int index) {
        return scratch.path().resolve(SIDES.get(index));
    }

    /** Half precision is widened, so that a scorer need know only one kind of float. */
    private static void write(Value value, Path file) throws IOException {
        if (value.isText()) {
            int[][] texts = value.texts().stream()
                    .map(text -> text.codePoints().toArray())
                    .toArray(int[][]::new);
            int width = Stream.of(texts).mapToInt(text -> text.length).reduce(1, Math::max);
            Tensor letters = Tensor.allocate(ElementType.INT32, Shape.of(texts.length, width));
            IntStream.range(0, texts.length)
                    .forEach(row -> letters.memory().asIntBuffer().put(row * width, texts[row]));
            write("U" + width, Shape.of(texts.length), letters.memory(), file);
            return;
        }
        Tensor given = value.tensor();
        Tensor values =
                given.type().isFloating() && given.type().bytes() < Float.BYTES ? given.as(ElementType.FLOAT32) : given;
        write(values.type().inNpy, values.shape(), values.memory(), file);
    }

    private static void write(String type, Shape shape, ByteBuffer values, Path file) throws IOException {
        String header = "{'descr': '" + (ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN ? '<' : '>')
                + type + "', 'fortran_order': False, 'shape': ("
                + shape.sizes().stream().map(size -> size + ", ").collect(joining()) + "), }";
        int length = ((NPY_PREFIX + header.length()) / NPY_ALIGNMENT + 1) * NPY_ALIGNMENT - NPY_PREFIX;
        Files.createDirectories(file.getParent());
        Files.writeString(
                file,
                "\u0093NUMPY\1\0" + (char) (length & 0xff) + (char) (length >> 8)
                        + StringUtils.rightPad(header, length - 1) + "\n",
                StandardCharsets.ISO_8859_1);
        try (FileChannel out = FileChannel.open(file, StandardOpenOption.APPEND)) {
            for (ByteBuffer left = values.duplicate().clear(); left.hasRemaining(); ) {
                out.write(left);
            }
        }
    }

    @Override
    public Map<Integer, Double> scores() {
        List<Integer> seen = folders.keySet().stream()
                .filter(index -> calls > 0 && !unseen.contains(index))
                .toList();
        if (seen.isEmpty()) {
            return Map.of();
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
        return seen.stream().collect(Collectors.toMap(index -> index, index -> score));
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
