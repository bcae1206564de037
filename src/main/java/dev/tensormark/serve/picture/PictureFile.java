package dev.tensormark.serve.picture;

import com.twelvemonkeys.imageio.plugins.jpeg.JPEGImageReaderSpi;
import dev.tensormark.common.BadInputException;
import java.awt.image.BufferedImage;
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
        boolean luma = space.startsWith("YC");
        int bands = raster.getNumBands();
        Picture pixels = convert(raster, (row, at, channel) -> {
            double level = bands < 3
                    ? row[at]
                    : luma ? Math.max(0, Math.min(255, fromLuma(row, at, channel))) : row[at + channel];
            // Four bands are inks, which are stored inverted.
            return bands < 4 ? level : (luma ? 255 - level : level) * row[at + 3] / 255;
        });
        return pixels.upright(Orientation.ofJpeg(in));
    }

    private static double fromLuma(int[] row, int at, int channel) {
        int blue = row[at + 1] - 128;
        int red = row[at + 2] - 128;
        return row[at] + (channel == 0 ? 1.402 * red : channel == 1 ? -0.344136 * blue - 0.714136 * red : 1.772 * blue);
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
        double of(int[] row, int at, int channel);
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
