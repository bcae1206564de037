package dev.tensormark.serve.input;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Shape;
import dev.tensormark.common.Values;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.graph.Tensor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * An array that {@code numpy.save} or {@code numpy.savez} wrote, whose header has been read and checked.
 *
 * @param member its name in an .npz archive, or null in an .npy file
 * @param start where the values begin
 */
record NpyFile(
        Path file,
        @Nullable String member,
        ElementType type,
        Shape shape,
        ByteOrder order,
        boolean columnMajor,
        int start)
        implements Fill {
    /** A file, and after it perhaps the name of one of its arrays. */
    static final Pattern NAMED = Pattern.compile("(?is)(.+\\.np[yz])(?:\\s*:\\s*(.+))?");

    private static final String MAGIC = "\u0093NUMPY";
    private static final String SUFFIX = ".npy";
    private static final int MAX_HEADER_BYTES = 1 << 16;
    private static final Pattern DTYPE = Pattern.compile("'descr':\\s*'([<>|=])([^']+)'");
    private static final Pattern SHAPE = Pattern.compile("'shape':\\s*\\(([0-9L,\\s]*)\\)");

    /** @throws BadInputException if the file is missing or damaged, or its type does not suit the input */
    static NpyFile open(Path file, @Nullable String wanted, Port input) {
        if (!Files.isReadable(file) || Files.isDirectory(file)) {
            throw new BadInputException("The file " + file + " for the input '" + input.name() + "' "
                    + (Files.exists(file) ? "cannot be read." : "does not exist.") + " Check the path.");
        }
        String member = Values.fold(file.toString()).endsWith(SUFFIX) ? null : member(file, wanted, input);
        byte[] head = read(file, member, in -> in.readNBytes(MAX_HEADER_BYTES));
        String text = new String(head, StandardCharsets.ISO_8859_1);
        if (head.length < 12 || !text.startsWith(MAGIC)) {
            throw damaged(file);
        }
        ByteBuffer numbers = ByteBuffer.wrap(head).order(ByteOrder.LITTLE_ENDIAN);
        int start = head[6] == 1 ? 10 + numbers.getChar(8) : 12 + numbers.getInt(8);
        String header = StringUtils.left(text, start);
        Matcher dtype = DTYPE.matcher(header);
        Matcher sizes = SHAPE.matcher(header);
        if (start > head.length || !sizes.find()) {
            throw damaged(file);
        }
        String code = dtype.find() ? dtype.group(2) : "records";
        ElementType type = ElementType.find(known -> known.inNpy.equals(code));
        if (type == null || !suits(type, requireNonNull(input.type()))) {
            throw new BadInputException(
                    file + " holds " + requireNonNullElse(type, "the type " + code) + ", and the input '" + input.name()
                            + "' takes " + input.typeName() + ". Save it with .astype('" + input.typeName() + "').");
        }
        Shape shape = sizes.group(1).isBlank()
                ? Shape.of()
                : Shape.parseWithEmptyAxes("(" + sizes.group(1).replace("L", "") + ")");
        if ((long) start + Tensor.bytesOf(type, shape)
                > (member == null ? file.toFile().length() : Long.MAX_VALUE)) {
            throw damaged(file);
        }
        ByteOrder order = dtype.group(1).equals(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        return new NpyFile(file, member, type, shape, order, header.matches("(?s).*'fortran_order':\\s*True.*"), start);
    }

    @Override
    public List<Tensor> make(ElementType wanted, Shape same, long seed, boolean streaming) {
        Tensor tensor = Tensor.allocate(wanted, shape);
        int size = tensor.size();
        Tensor stored = new Tensor(type, shape, read(file, member, in -> {
            // Not on the heap, which would stay that large and pass for the model's memory.
            ByteBuffer values = allocate((long) size * type.bytes());
            in.skipNBytes(start);
            IOUtils.readFully(Channels.newChannel(in), values);
            return values.rewind().order(order);
        }));
        long[] sizes = shape.toArray();
        for (int i = 0; i < size; i++) {
            int from = columnMajor ? transposed(i, sizes) : i;
            if (type == ElementType.INT64 && tensor.type() == type) {
                // A double cannot hold every such value.
                tensor.memory().putLong(i * Long.BYTES, stored.memory().getLong(from * Long.BYTES));
                continue;
            }
            double value = stored.get(from);
            if (tensor.type() != type
                    && Double.isFinite(value)
                    && !tensor.type().holds(value)) {
                throw new BadInputException(file + " holds " + value + ", which does not fit the input's type, "
                        + tensor.type() + ". Scale or clip its values.");
            }
            tensor.set(i, value);
        }
        return List.of(tensor);
    }

    @Override
    public List<Path> files() {
        return List.of(file);
    }

    @Override
    public String toString() {
        return "from " + file.getFileName() + (member == null ? "" : ":" + member);
    }

    /** NumPy's own defaults are converted. Any other mismatch more likely means that a step of preprocessing is missing. */
    private static boolean suits(ElementType stored, ElementType wanted) {
        return stored == wanted || stored == (wanted.isFloating() ? ElementType.FLOAT64 : ElementType.INT64);
    }

    /** The one asked for, or else the one named like the input, or the only one. */
    private static String member(Path file, @Nullable String wanted, Port input) {
        try (ZipFile archive = new ZipFile(file.toFile())) {
            List<String> names = archive.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.endsWith(SUFFIX))
                    .map(FilenameUtils::removeExtension)
                    .toList();
            String name = wanted != null ? wanted : names.size() == 1 ? names.get(0) : input.name();
            if (!names.contains(name)) {
                throw new BadInputException(
                        file + " has no array '" + name + "'. Name one after the file, as in " + file.getFileName()
                                + ":NAME. It has: " + StringUtils.abbreviate(String.join(", ", names), 300) + ".");
            }
            return name;
        } catch (IOException e) {
            throw damaged(file);
        }
    }

    private static <T> T read(Path file, @Nullable String member, IOFunction<InputStream, T> reader) {
        try (ZipFile archive = member == null ? null : new ZipFile(file.toFile());
                InputStream in = archive == null
                        ? Files.newInputStream(file)
                        : archive.getInputStream(archive.getEntry(member + SUFFIX))) {
            return reader.apply(in);
        } catch (IOException e) {
            throw damaged(file);
        }
    }

    /** A file of float64 is twice the size of its tensor. */
    private ByteBuffer allocate(long bytes) {
        try {
            return ByteBuffer.allocateDirect(Math.toIntExact(bytes));
        } catch (ArithmeticException | OutOfMemoryError e) {
            throw new BadInputException("There is no memory left to read " + file
                    + ". Give fewer samples, or raise the JVM's -XX:MaxDirectMemorySize.");
        }
    }

    /** Where a column-major array keeps the value with this row-major index. */
    private static int transposed(int index, long[] sizes) {
        long rest = index;
        long position = 0;
        for (int axis = sizes.length - 1; axis >= 0; axis--) {
            position = position * sizes[axis] + rest % sizes[axis];
            rest /= sizes[axis];
        }
        return (int) position;
    }

    private static BadInputException damaged(Path file) {
        return new BadInputException(
                file + " is truncated or is not a NumPy file. Write it with numpy.save or numpy.savez.");
    }
}
