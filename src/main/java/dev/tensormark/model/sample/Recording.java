package dev.tensormark.model.sample;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Shape;
import dev.tensormark.common.Values;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.input.Recorded;
import dev.tensormark.serve.input.Samples;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Samples that are made from a folder of the user's files, one for each row of an input. */
sealed interface Recording permits Pictures, Sound {
    /** Every fork checks them all, so more take long and say little more. */
    int USUAL_COUNT = 500;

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

    /** The user's files that the values come from. */
    List<Path> files();

    /** How many pictures or texts are to be used. */
    static int countFrom(Recorded source) {
        return Values.wholeNumber(
                "count", source.options().getOrDefault("count", String.valueOf(USUAL_COUNT)), 1, Samples.MAX_COUNT);
    }

    /** At most so many, spread evenly over all. */
    static <T> List<T> spread(List<T> all, int most) {
        int count = Math.min(all.size(), most);
        return IntStream.range(0, count)
                .mapToObj(i -> all.get((int) ((long) i * all.size() / count)))
                .toList();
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
}
