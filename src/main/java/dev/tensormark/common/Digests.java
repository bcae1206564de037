package dev.tensormark.common;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.codec.digest.DigestUtils;

/** Digests by which a run tells that a user's file has not changed. */
public final class Digests {
    private Digests() {}

    public static String sha256(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return DigestUtils.sha256Hex(in);
        } catch (IOException e) {
            throw new BadInputException("Cannot read " + file + ": " + e + ". Check its permissions.");
        }
    }
}
