package dev.tensormark.serve.picture;

import com.twelvemonkeys.imageio.plugins.jpeg.JPEGImageReaderSpi;
import dev.tensormark.common.BadInputException;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.metadata.IIOMetadataFormatImpl;
import javax.imageio.metadata.IIOMetadataNode;
import javax.imageio.spi.IIORegistry;
import javax.imageio.spi.ImageReaderSpi;
import javax.imageio.spi.ServiceRegistry;
import javax.imageio.stream.ImageInputStream;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Decodes a JPEG or PNG file to the levels that it stores, as Pillow does: with no colour profile, no gamma and no alpha. */
final class PictureFile {
    private static final List<ImageReaderSpi> DECODERS = decoders();
    private static final Pattern LOST_PIXELS = Pattern.compile("(?i)truncated|premature end|bad huffman");

    private PictureFile() {}

    /**
     * TwelveMonkeys' decoder reads the JPEG files that the JDK's refuses. It is set up in a registry of our own, so that a service's
     * ImageIO plugins cannot change a picture, and ours do not change the service's.
     */
    private static List<ImageReaderSpi> decoders() {
        ServiceRegistry own =
                new ServiceRegistry(List.<Class<?>>of(ImageReaderSpi.class).iterator());
        List<ImageReaderSpi> decoders = new ArrayList<>(List.of(new JPEGImageReaderSpi()));
        IIORegistry.getDefaultInstance()
                .getServiceProviders(ImageReaderSpi.class, false)
                .forEachRemaining(provider -> {
                    if (provider.getClass().getModule().equals(ImageIO.class.getModule())) {
                        own.registerServiceProvider(provider);
                        if (ArrayUtils.contains(provider.getFormatNames(), "png")) {
                            decoders.add(provider);
                        }
                    }
                });
        own.registerServiceProvider(decoders.get(0));
        return List.copyOf(decoders);
    }

    private static ImageReader readerFor(ImageInputStream in) throws IOException {
        for (ImageReaderSpi decoder : DECODERS) {
            if (decoder.canDecodeInput(in)) {
                return decoder.createReaderInstance();
            }
        }
        throw new IOException("it is neither JPEG nor PNG");
    }

    /** @param name for messages */
    static Picture read(String name, IOSupplier<ImageInputStream> content) {
        try (ImageInputStream in = content.get()) {
            ImageReader reader = readerFor(in);
            try {
                reader.setInput(in);
                if ((long) reader.getWidth(0) * reader.getHeight(0) > Picture.MAX_PIXELS) {
                    throw new IOException("it is over the limit of 100 million pixels");
                }
                return reader.getFormatName().equalsIgnoreCase("png") ? png(reader) : jpeg(reader, in);
            } finally {
                reader.dispose();
            }
        } catch (IOException | RuntimeException e) {
            throw new BadInputException(name + " cannot be read: "
                    + Objects.toString(ExceptionUtils.getRootCause(e).getMessage(), "it is damaged")
                    + ". Replace or remove it.");
        }
    }

    private static Picture jpeg(ImageReader reader, ImageInputStream in) throws IOException {
        // The decoder fills what is missing with grey, and only warns.
        List<String> warnings = new ArrayList<>();
        reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
        Raster raster = reader.readRaster(0, null);
        if (warnings.stream().anyMatch(LOST_PIXELS.asPredicate())) {
            throw new IOException("it is truncated or damaged");
        }
        String space = ((IIOMetadataNode) metadata(reader, IIOMetadataFormatImpl.standardMetadataFormatName)
                        .getElementsByTagName("ColorSpaceType")
                        .item(0))
                .getAttribute("name");
        return rgbOf(raster, space.startsWith("YC")).upright(Orientation.ofJpeg(in));
    }

    /** A JPEG file's bands are bytes: a grey, three colours, or four inks. */
    private static Picture rgbOf(Raster raster, boolean luma) throws IOException {
        if (raster.getTransferType() != DataBuffer.TYPE_BYTE) {
            throw new IOException("it is a JPEG file of over 8 bits a level");
        }
        int width = raster.getWidth();
        int bands = raster.getNumBands();
        byte[] levels = new byte[3 * width * raster.getHeight()];
        byte[] row = new byte[bands * width];
        for (int y = 0; y < raster.getHeight(); y++) {
            raster.getDataElements(0, y, width, 1, row);
            if (luma && bands >= 3) {
                fromLuma(row, bands);
            }
            if (bands == 3) {
                System.arraycopy(row, 0, levels, y * row.length, row.length);
                continue;
            }
            for (int i = 0; i < 3 * width; i++) {
                int at = i / 3 * bands;
                int level = Byte.toUnsignedInt(row[bands < 3 ? at : at + i % 3]);
                // Inks are stored inverted.
                levels[3 * y * width + i] = (byte)
                        (bands < 3
                                ? level
                                : ((luma ? 255 - level : level) * Byte.toUnsignedInt(row[at + 3]) + 127) / 255);
            }
        }
        return new Picture(width, raster.getHeight(), levels);
    }

    /** JFIF's conversion of YCbCr to RGB, in place. Its factors have 16 binary places. */
    private static void fromLuma(byte[] row, int bands) {
        for (int at = 0; at < row.length; at += bands) {
            int luma = (Byte.toUnsignedInt(row[at]) << 16) + (1 << 15);
            int blue = Byte.toUnsignedInt(row[at + 1]) - 128;
            int red = Byte.toUnsignedInt(row[at + 2]) - 128;
            row[at] = level(luma + 91_881 * red);
            row[at + 1] = level(luma - 22_554 * blue - 46_802 * red);
            row[at + 2] = level(luma + 116_130 * blue);
        }
    }

    private static byte level(int fixedPoint) {
        return (byte) Math.max(0, Math.min(255, fixedPoint >> 16));
    }

    private static Picture png(ImageReader reader) throws IOException {
        BufferedImage image = reader.read(0);
        int excess = Math.max(0, image.getSampleModel().getSampleSize(0) - 8);
        boolean grey = image.getRaster().getNumBands() < 3;
        Picture pixels = convert(
                image.getRaster(),
                image.getColorModel() instanceof IndexColorModel palette
                        ? (row, at, channel) -> (palette.getRGB(row[at]) >> (16 - 8 * channel)) & 0xff
                        : (row, at, channel) -> row[at + (grey ? 0 : channel)] >> excess);
        return pixels.upright(Orientation.ofPng(metadata(reader, "javax_imageio_png_1.0")));
    }

    private interface Level {
        int of(int[] row, int at, int channel);
    }

    private static Picture convert(Raster raster, Level level) {
        int width = raster.getWidth();
        Picture pixels = new Picture(width, raster.getHeight());
        int[] row = new int[width * raster.getNumBands()];
        for (int y = 0; y < raster.getHeight(); y++) {
            raster.getPixels(0, y, width, 1, row);
            for (int x = 0; x < width; x++) {
                for (int channel = 0; channel < 3; channel++) {
                    pixels.set(y * width + x, channel, level.of(row, x * raster.getNumBands(), channel));
                }
            }
        }
        return pixels;
    }

    private static IIOMetadataNode metadata(ImageReader reader, String format) throws IOException {
        return (IIOMetadataNode) reader.getImageMetadata(0).getAsTree(format);
    }
}
