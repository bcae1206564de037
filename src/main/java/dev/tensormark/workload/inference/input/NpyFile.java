package dev.tensormark.workload.inference.input;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.workload.BadInputException;
import dev.tensormark.workload.Shape;
import dev.tensormark.workload.inference.model.ElementType;
import dev.tensormark.workload.inference.model.Port;
import dev.tensormark.workload.inference.model.Tensor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * An array that {@code numpy.save} wrote, whose header has been read and checked.
 *
 * @param start where the values begin
 */
record NpyFile(Path file, ElementType type, Shape shape, ByteOrder order, boolean columnMajor, int start)
        implements Fill {
    private static final String MAGIC = "\u0093NUMPY";
    private static final int MAX_HEADER_BYTES = 1 << 16;
    private static final Pattern DTYPE = Pattern.compile("'descr':\\s*'([<>|=])([^']+)'");
    private static final Pattern SHAPE = Pattern.compile("'shape':\\s*\\(([0-9L,\\s]*)\\)");

    /** @throws BadInputException if the file is missing or damaged, or its type is not the input's */
    static NpyFile open(Path file, Port input) {
        byte[] head;
        try (InputStream in = Files.newInputStream(file)) {
            head = in.readNBytes(MAX_HEADER_BYTES);
        } catch (IOException e) {
            throw new BadInputException("The file " + file + " for the input '" + input.name() + "' "
                    + (Files.exists(file) ? "cannot be read." : "does not exist.") + " Check the path.");
        }
        String text = new String(head, StandardCharsets.ISO_8859_1);
        if (head.length < 12 || !text.startsWith(MAGIC)) {
            throw damaged(file);
        }
        ByteBuffer numbers = ByteBuffer.wrap(head).order(ByteOrder.LITTLE_ENDIAN);
        int start = head[6] == 1 ? 10 + numbers.getChar(8) : 12 + numbers.getInt(8);
        String header = StringUtils.left(text, start);
        Matcher dtype = DTYPE.matcher(header);
        Matcher sizes = SHAPE.matcher(header);
        if (!sizes.find()) {
            throw damaged(file);
        }
        String code = dtype.find() ? dtype.group(2) : "records";
        ElementType type = ElementType.find(known -> known.inNpy.equals(code));
        if (type == null || type != input.type()) {
            throw new BadInputException(
                    file + " holds " + requireNonNullElse(type, "the type " + code) + ", and the input '" + input.name()
                            + "' takes " + input.typeName() + ". Save it with .astype('" + input.typeName() + "').");
        }
        Shape shape = sizes.group(1).isBlank()
                ? Shape.of()
                : Shape.parseWithEmptyAxes("(" + sizes.group(1).replace("L", "") + ")");
        if (file.toFile().length() < (long) start + Tensor.bytesOf(type, shape)) {
            throw damaged(file);
        }
        ByteOrder order = dtype.group(1).equals(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        return new NpyFile(file, type, shape, order, header.matches("(?s).*'fortran_order':\\s*True.*"), start);
    }

    @Override
    public void writeTo(Tensor tensor, long seed) {
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer stored = channel.map(
                    FileChannel.MapMode.READ_ONLY, start, tensor.memory().capacity());
            long[] sizes = shape.toArray();
            int width = type.bytes();
            boolean swapped = order != tensor.memory().order();
            for (int i = 0, size = tensor.size(); i < size; i++) {
                int from = (columnMajor ? transposed(i, sizes) : i) * width;
                for (int b = 0; b < width; b++) {
                    tensor.memory().put(i * width + b, stored.get(from + (swapped ? width - 1 - b : b)));
                }
            }
        } catch (IOException e) {
            throw damaged(file);
        }
    }

    @Override
    public String toString() {
        return "from " + file.getFileName();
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
        return new BadInputException(file + " is truncated or is not a .npy file. Write one array with numpy.save.");
    }
}
