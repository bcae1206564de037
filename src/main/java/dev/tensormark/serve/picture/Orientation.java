package dev.tensormark.serve.picture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import com.twelvemonkeys.imageio.metadata.Entry;
import com.twelvemonkeys.imageio.metadata.jpeg.JPEG;
import com.twelvemonkeys.imageio.metadata.jpeg.JPEGSegment;
import com.twelvemonkeys.imageio.metadata.jpeg.JPEGSegmentUtil;
import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import com.twelvemonkeys.imageio.metadata.tiff.TIFFReader;
import com.twelvemonkeys.imageio.stream.ByteArrayImageInputStream;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.metadata.IIOMetadataNode;
import javax.imageio.stream.ImageInputStream;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.ArrayUtils;
import org.w3c.dom.NodeList;

/** How a picture must be turned to stand upright, as a number from 1 to 8. As in Pillow, Exif counts before XMP. */
final class Orientation {
    private static final int UPRIGHT = 1;
    private static final String XMP_IN_JPEG = "http://ns.adobe.com/xap/1.0/";

    /** XMP may give a property as an attribute or as an element. */
    private static final Pattern IN_XMP = Pattern.compile("tiff:Orientation(?:=\"|>)([0-9])");

    private Orientation() {}

    static int ofJpeg(ImageInputStream in) {
        // A byte of padding follows the name of the Exif segment.
        return segment(in, "Exif")
                .flatMap(exif -> inExif(ArrayUtils.subarray(exif, 1, exif.length)))
                .or(() -> segment(in, XMP_IN_JPEG).flatMap(xmp -> inXmp(new String(xmp, ISO_8859_1))))
                .orElse(UPRIGHT);
    }

    /** @param chunks the PNG reader's own tree of metadata */
    static int ofPng(IIOMetadataNode chunks) {
        return entries(chunks, "UnknownChunk", "type", "eXIf")
                .map(chunk -> (byte[]) chunk.getUserObject())
                .findFirst()
                .or(() -> text(chunks, "Raw profile type exif").flatMap(Orientation::fromHex))
                .flatMap(Orientation::inExif)
                .or(() -> text(chunks, "XML:com.adobe.xmp").flatMap(Orientation::inXmp))
                .orElse(UPRIGHT);
    }

    private static Optional<byte[]> segment(ImageInputStream in, String name) {
        return Uncheck.get(() -> {
            in.seek(0);
            List<JPEGSegment> found = JPEGSegmentUtil.readSegments(in, JPEG.APP1, name);
            return found.isEmpty()
                    ? Optional.empty()
                    : Optional.of(found.get(0).data().readAllBytes());
        });
    }

    private static Optional<String> text(IIOMetadataNode chunks, String keyword) {
        return Stream.of("iTXtEntry", "zTXtEntry", "tEXtEntry")
                .flatMap(kind -> entries(chunks, kind, "keyword", keyword))
                .map(entry -> entry.getAttribute("text") + entry.getAttribute("value"))
                .findFirst();
    }

    private static Stream<IIOMetadataNode> entries(
            IIOMetadataNode chunks, String kind, String attribute, String value) {
        NodeList all = chunks.getElementsByTagName(kind);
        return IntStream.range(0, all.getLength())
                .mapToObj(i -> (IIOMetadataNode) all.item(i))
                .filter(entry -> entry.getAttribute(attribute).equals(value));
    }

    /** ImageMagick writes Exif as text: an empty line, the name, the length, and then hexadecimal digits. */
    private static Optional<byte[]> fromHex(String profile) {
        try {
            return Optional.of(HexFormat.of().parseHex(profile.lines().skip(3).collect(joining())));
        } catch (IllegalArgumentException damaged) {
            return Optional.empty();
        }
    }

    /** Viewers show a picture with damaged Exif data as it is stored. */
    private static Optional<Integer> inExif(byte[] exif) {
        String name = "Exif\0\0";
        int start = new String(exif, ISO_8859_1).startsWith(name) ? name.length() : 0;
        try (ImageInputStream in = new ByteArrayImageInputStream(exif, start, exif.length - start)) {
            Entry entry = new TIFFReader().read(in).getEntryById(TIFF.TAG_ORIENTATION);
            return entry != null && entry.getValue() instanceof Number value
                    ? Optional.of(value.intValue())
                    : Optional.empty();
        } catch (IOException damaged) {
            return Optional.empty();
        }
    }

    private static Optional<Integer> inXmp(String xmp) {
        return IN_XMP.matcher(xmp)
                .results()
                .map(found -> Integer.valueOf(found.group(1)))
                .findFirst();
    }
}
