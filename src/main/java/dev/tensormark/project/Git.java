package dev.tensormark.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.os.Program;
import dev.tensormark.workload.BadInputException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.ArrayUtils;

/** The git program, in the working folder. */
final class Git {
    private static final Duration LIMIT = Duration.ofMinutes(15);

    private Git() {}

    /** What git printed, or nothing if it failed or is not installed. */
    static Optional<String> run(String... arguments) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        try {
            return new Program(List.of(ArrayUtils.insert(0, arguments, "git")), LIMIT)
                            .succeeds(printed, OutputStream.nullOutputStream())
                    ? Optional.of(printed.toString(UTF_8))
                    : Optional.empty();
        } catch (IOException notInstalled) {
            return Optional.empty();
        } catch (TimeoutException e) {
            throw new BadInputException("git " + String.join(" ", arguments) + " was still running after "
                    + LIMIT.toMinutes() + " minutes and was killed. Check that it works by hand.");
        }
    }
}
