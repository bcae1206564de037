package dev.tensormark.workload.inference.input;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Shape;
import dev.tensormark.common.UserPaths;
import dev.tensormark.common.Values;
import dev.tensormark.workload.inference.model.ElementType;
import dev.tensormark.workload.inference.model.Tensor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Samples that are made from a folder of the user's files, one for each row of an input. */
sealed interface Recording extends Fill permits Pictures, Sound {
    int MAX_COUNT = 100_000;
    int MAX_FILES = 1_000_000;
    int MAX_DEPTH = 12;

    /** Reads samples in any order. It owns a temporary file. */
    interface Reader extends AutoCloseable {
        void read(int sample, Tensor row);

        @Override
        void close();
    }

    /**
     * How many samples fill this input at once.
     *
     * @throws BadInputException if it cannot take such samples
     */
    int rows(String name, ElementType type, Shape input);

    int count(Shape input);

    Reader open(Shape input);

    /** What was done to the data. */
    String describe(ElementType type, Shape input);

    @Override
    default List<Tensor> make(ElementType type, Shape shape, long seed, boolean streaming) {
        return new RecordedCalls(this, type, shape, streaming);
    }

    /** The file itself, or those in or under the folder that have one of the extensions, by name. Hidden ones are passed over. */
    static List<Path> filesAt(Path path, String options, String... extensions) {
        if (Files.isRegularFile(path)) {
            return List.of(path);
        }
        if (!Files.isDirectory(path)) {
            throw new BadInputException(
                    path + " does not exist. Check the path. After it, with a colon before each, can stand: " + options
                            + ".");
        }
        try (Stream<Path> all = Files.walk(path, MAX_DEPTH, FileVisitOption.FOLLOW_LINKS)) {
            List<Path> found = all.filter(file -> FilenameUtils.isExtension(Values.fold(file.toString()), extensions))
                    .filter(file -> !Files.isDirectory(file)
                            && !("/"
                                            + FilenameUtils.separatorsToUnix(
                                                    path.relativize(file).toString()))
                                    .contains("/."))
                    .limit(MAX_FILES + 1)
                    .sorted()
                    .toList();
            if (found.isEmpty() || found.size() > MAX_FILES) {
                throw new BadInputException(path + " holds " + (found.isEmpty() ? "no" : "over " + MAX_FILES)
                        + " files that end in ." + String.join(" or .", extensions) + ". Give another folder.");
            }
            return found;
        } catch (IOException | UncheckedIOException e) {
            throw new BadInputException(path + " cannot be searched: " + ExceptionUtils.getRootCauseMessage(e)
                    + ". Check its permissions and links.");
        }
    }

    /** Takes the options that match off the end of {@code PATH:NAME=VALUE:NAME}, and returns the path. */
    static Path split(String text, String names, Map<String, String> options) {
        Pattern last = Pattern.compile("(?is)(.+):\\s*(" + names + ")\\s*(?:=([^:]*))?");
        String rest = text;
        for (Matcher found = last.matcher(rest); found.matches(); found = last.matcher(rest)) {
            if (options.put(
                            Values.fold(found.group(2)),
                            Objects.toString(found.group(3), "").strip())
                    != null) {
                throw new BadInputException("inputs sets " + found.group(2) + " twice in '" + text + "'. Keep one.");
            }
            rest = found.group(1);
        }
        if (rest.isBlank()) {
            throw new BadInputException("inputs needs a path after pictures: or sound:.");
        }
        return UserPaths.parse(rest);
    }
}
