package dev.tensormark.common;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.SystemUtils;

/** Paths as users type them, and as they are stored: with {@code ~} for the home folder, which names the user. */
public final class UserPaths {
    private UserPaths() {}

    public static Path parse(String text) {
        String path = text.strip();
        boolean underHome = path.startsWith("~/") || path.startsWith("~" + File.separator);
        try {
            return Path.of(underHome ? home() + path.substring(1) : path);
        } catch (InvalidPathException e) {
            throw new BadInputException("'" + text + "' is not a usable path: " + e.getReason()
                    + ". For letters outside ASCII, run under a UTF-8 locale.");
        }
    }

    /** The text with {@code ~} for the home folder at the start of each path in it. */
    public static String withoutHome(String text) {
        return text.replaceAll(
                "(?<![^\\s'\"=:(\\[])" + Pattern.quote(home() + File.separator),
                Matcher.quoteReplacement("~" + File.separator));
    }

    private static String home() {
        return System.getProperty("user.home");
    }

    /** Where Tensormark keeps what it can get again. The function gives the folder that an environment variable names. */
    public static Path cacheFolder(Function<String, Optional<Path>> variable, Path home) {
        Path userCache = variable.apply("XDG_CACHE_HOME")
                .or(() -> variable.apply("LOCALAPPDATA"))
                .orElse(home.resolve(SystemUtils.IS_OS_MAC ? "Library/Caches" : ".cache"));
        return variable.apply("TENSORMARK_CACHE_DIR").orElse(userCache.resolve("tensormark"));
    }

    /** This user's, as an absolute path. */
    public static Path cacheFolder() {
        return cacheFolder(
                        name -> Optional.ofNullable(StringUtils.trimToNull(System.getenv(name)))
                                .map(UserPaths::parse),
                        Path.of(SystemUtils.USER_HOME))
                .toAbsolutePath();
    }
}
