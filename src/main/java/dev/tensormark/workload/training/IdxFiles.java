package dev.tensormark.workload.training;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Digests;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.codec.digest.DigestUtils;

/** A pair of files in MNIST's IDX format, each gzipped or not. */
record IdxFiles(Path images, Path labels) {
    static final int MAX_IMAGES = 500_000;

    private static final int IMAGES_MAGIC = 0x803;
    private static final int LABELS_MAGIC = 0x801;
    private static final String FETCH_AGAIN = " Download it again.";

    /**
     * Finds the files under their usual names, in the folder or where torchvision puts them below it.
     *
     * @param part {@code train} or {@code t10k}
     */
    static IdxFiles find(Path folder, String part) {
        if (!Files.isDirectory(folder)) {
            throw new BadInputException(
                    "mnistDir " + folder + " is not a folder. Give the one that holds " + part + "-images-idx3-ubyte.");
        }
        return new IdxFiles(
                locate(folder, part + "-images", "idx3-ubyte"), locate(folder, part + "-labels", "idx1-ubyte"));
    }

    /**
     * Reads both files whole.
     *
     * @throws BadInputException if a file is foreign, short or damaged, or the two do not belong together
     */
    Images read() {
        byte[] digits = content(labels, LABELS_MAGIC, 1);
        byte[] pixels = content(images, IMAGES_MAGIC, Images.PIXELS);
        if (pixels.length / Images.PIXELS != digits.length) {
            throw new BadInputException(images + " has " + pixels.length / Images.PIXELS + " images, and " + labels
                    + " has " + digits.length + " labels. Give two files of the same data set.");
        }
        for (byte digit : digits) {
            if (Byte.toUnsignedInt(digit) >= Images.CLASSES) {
                throw new BadInputException(labels + " has the label " + Byte.toUnsignedInt(digit)
                        + ". Give a data set with labels from 0 to 9.");
            }
        }
        return new Images(pixels, digits);
    }

    /** One digest of both files. */
    String sha256() {
        return DigestUtils.sha256Hex(Digests.sha256(images) + Digests.sha256(labels));
    }

    private static Path locate(Path folder, String name, String kind) {
        String usual = name + "-" + kind;
        return Stream.of("", "raw", "MNIST/raw", usual)
                .flatMap(below -> Stream.of(usual, usual + ".gz", name + "." + kind, name + "." + kind + ".gz")
                        .map(folder.resolve(below)::resolve))
                .filter(Files::isRegularFile)
                .findFirst()
                .orElseThrow(() -> new BadInputException("mnistDir " + folder + " holds no " + usual + " or " + usual
                        + ".gz. Give the folder with MNIST's files."));
    }

    private static byte[] content(Path file, int magic, int bytesEach) {
        try (InputStream raw = new BufferedInputStream(Files.newInputStream(file));
                DataInputStream in = new DataInputStream(unpacked(raw))) {
            int found = in.readInt();
            if (found != magic) {
                throw new BadInputException(String.format(
                        Locale.ROOT,
                        "%s starts with the magic number 0x%08x, not 0x%08x, so it is not an IDX file of %s.%s",
                        file,
                        found,
                        magic,
                        magic == IMAGES_MAGIC ? "images" : "labels",
                        FETCH_AGAIN));
            }
            int count = in.readInt();
            if (count < 1 || count > MAX_IMAGES) {
                throw new BadInputException(file + " says that it has " + Integer.toUnsignedString(count)
                        + " entries. Give a file with 1 to " + MAX_IMAGES + ".");
            }
            if (magic == IMAGES_MAGIC) {
                String size = in.readInt() + "x" + in.readInt();
                if (!size.equals(Images.SIDE + "x" + Images.SIDE)) {
                    throw new BadInputException(file + " has images of " + size + ". Give images of 28x28.");
                }
            }
            byte[] content = in.readNBytes(count * bytesEach);
            // Reading to the end also makes gzip verify its checksum.
            if (content.length < count * bytesEach || in.read() >= 0) {
                throw new BadInputException(file + " is " + (content.length < count * bytesEach ? "shorter" : "longer")
                        + " than the " + count + " entries that it says it has." + FETCH_AGAIN);
            }
            return content;
        } catch (EOFException e) {
            throw new BadInputException(file + " is cut short." + FETCH_AGAIN);
        } catch (ZipException e) {
            throw new BadInputException(file + " is damaged: " + e.getMessage() + "." + FETCH_AGAIN);
        } catch (IOException e) {
            throw new BadInputException("Cannot read " + file + ": " + e + ". Check its permissions.");
        }
    }

    /** By content, since a browser may unpack a download and keep its name. */
    private static InputStream unpacked(InputStream in) throws IOException {
        in.mark(2);
        boolean gzipped = (in.read() | in.read() << 8) == GZIPInputStream.GZIP_MAGIC;
        in.reset();
        return gzipped ? new GZIPInputStream(in, 1 << 16) : in;
    }
}
