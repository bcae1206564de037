package dev.tensormark.suite.capacity;

import dev.tensormark.common.AtomicFiles;
import dev.tensormark.common.BadInputException;
import dev.tensormark.report.layout.Format;
import dev.tensormark.result.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a capacity answer goes. It cannot be made again, so an earlier one is never replaced. */
public final class AnswerFolder {
    private static final String PAGE = "capacity.html";

    private AnswerFolder() {}

    /** A check of so many cameras gets a folder of its own beside a sizing, whose guard a build may be using. */
    public static Path choose(Path out, @Nullable Integer cameras) {
        if (Files.exists(new RunFolder(out).runJson())) {
            throw new BadInputException(out + " holds a run. Give --out another folder.");
        }
        boolean holdsAnAnswer =
                Stream.of(PAGE, GuardProfile.FILE_NAME).map(out::resolve).anyMatch(Files::exists);
        return cameras != null && holdsAnAnswer ? out.resolve("cameras-" + cameras) : out;
    }

    /** Saves the page and, if a camera fits, the guard, whose path it returns. */
    public static @Nullable Path save(Sizing sizing, Path folder, Consumer<String> progress) throws IOException {
        boolean fits = sizing.cameras() > 0;
        String guard = fits ? GuardProfile.of(sizing, folder) : "";
        for (String name : fits ? List.of(PAGE, GuardProfile.FILE_NAME) : List.of(PAGE)) {
            if (Files.exists(folder.resolve(name))) {
                progress.accept(
                        "Moved the earlier " + name + " to " + AtomicFiles.moveAside(folder.resolve(name)) + ".");
            }
        }
        AtomicFiles.write(folder.resolve(PAGE), Format.HTML.render(new CapacityDocument(sizing, null)));
        progress.accept("Wrote " + folder.resolve(PAGE) + ".");
        Path profile = folder.resolve(GuardProfile.FILE_NAME);
        if (fits) {
            AtomicFiles.write(profile, guard);
        } else if (Files.exists(profile)) {
            progress.accept(profile + " is from an earlier answer, and was left as it is.");
        }
        return fits ? profile : null;
    }
}
