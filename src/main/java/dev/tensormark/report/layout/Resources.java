package dev.tensormark.report.layout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.commons.io.IOUtils;

/** The templates, scripts and styles of the layouts. */
final class Resources {
    private Resources() {}

    /** With the line ends that a browser takes the script's digest of, however the file was checked out. */
    static String text(String name) {
        try {
            return IOUtils.toString(requireNonNull(Resources.class.getResource(name), name), UTF_8)
                    .replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
