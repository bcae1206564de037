package dev.tensormark.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.UnreadableFileException;
import dev.tensormark.common.WorkloadException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import org.apache.commons.lang3.SystemUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Turns what a command threw into one message and an exit status. */
public final class Failures {
    private Failures() {}

    public static int report(Exception failure, Terminal terminal) {
        Exception cause = failure instanceof UncheckedIOException unchecked ? unchecked.getCause() : failure;
        if (cause instanceof BadInputException || cause instanceof UnreadableFileException) {
            terminal.error(String.valueOf(cause.getMessage()));
            return ExitStatus.BAD_INPUT;
        }
        if (cause instanceof InvalidPathException path) {
            terminal.error(
                    "'" + path.getInput()
                            + "' is not a usable path. For letters outside ASCII, run under a UTF-8 locale, as with LC_ALL=C.UTF-8.");
            return ExitStatus.BAD_INPUT;
        }
        if (cause instanceof IOException io) {
            terminal.error(explain(io));
            return ExitStatus.BAD_INPUT;
        }
        if (cause instanceof UnavailableException || cause instanceof WorkloadException) {
            terminal.error(String.valueOf(cause.getMessage()));
        } else {
            terminal.error("This is a fault in Tensormark. Please report it with these lines:");
            ExceptionUtils.getStackTrace(failure).lines().forEach(terminal::progress);
        }
        return ExitStatus.FAILED;
    }

    private static String explain(IOException failure) {
        if (!(failure instanceof FileSystemException file)) {
            return "Cannot write: " + failure.getMessage() + ". Check the free space in the output folder and in "
                    + SystemUtils.JAVA_IO_TMPDIR + ".";
        }
        String reason;
        if (file instanceof AccessDeniedException) {
            reason = "permission denied";
        } else if (file instanceof FileAlreadyExistsException) {
            reason = "a file is where a folder is needed";
        } else {
            reason = requireNonNullElse(file.getReason(), "no such folder");
        }
        return "Cannot write to " + file.getFile() + ": " + reason + ".";
    }
}
