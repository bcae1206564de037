package dev.tensormark.suite.capacity;

import dev.tensormark.common.AtomicFiles;
import dev.tensormark.common.BadInputException;
import dev.tensormark.model.check.InferenceCase;
import dev.tensormark.report.content.Document;
import dev.tensormark.report.layout.Format;
import dev.tensormark.report.layout.JsonLayout;
import dev.tensormark.result.Results;
import dev.tensormark.result.RunFolder;
import dev.tensormark.serve.SettingsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a capacity answer goes. It cannot be made again, so an earlier one is never replaced. */
public final class AnswerFolder {
    private static final String PAGE = "capacity.html";

    private static final Pattern SETTINGS = Pattern.compile("settings(-\\d{1,2})?\\.json");

    private AnswerFolder() {}

    /** A check, such as {@code cameras-14}, gets a folder of its own beside a sizing, whose guard a build may be using. */
    public static Path choose(Path out, @Nullable String check) {
        if (Files.exists(new RunFolder(out).runJson())) {
            throw new BadInputException(out + " holds a run. Give --out another folder.");
        }
        boolean holdsAnAnswer =
                Stream.of(PAGE, GuardProfile.FILE_NAME).map(out::resolve).anyMatch(Files::exists);
        return check != null && holdsAnAnswer ? out.resolve(check) : out;
    }

    /** Saves the page and, if a camera fits, the settings and the guard, whose path it returns. */
    public static @Nullable Path save(Sizing sizing, Path folder, Consumer<String> progress) throws IOException {
        boolean fits = sizing.cameras() > 0;
        return save(
                new CapacityDocument(sizing, null),
                fits ? GuardProfile.of(sizing, folder) : null,
                fits ? settings(sizing, folder) : Map.of(),
                folder,
                progress);
    }

    /** The same for a text model. */
    public static @Nullable Path save(RateAnswer answer, Path folder, Consumer<String> progress) throws IOException {
        return save(
                new RateDocument(answer, null),
                answer.fits() ? GuardProfile.of(answer, folder) : null,
                answer.fits() ? Map.of("settings.json", settings(answer.params(), folder)) : Map.of(),
                folder,
                progress);
    }

    private static @Nullable Path save(
            Document page, @Nullable String guard, Map<String, String> settings, Path folder, Consumer<String> progress)
            throws IOException {
        // All of the earlier answer goes, since what stayed would pass for a part of this one.
        for (Path earlier : Files.isDirectory(folder) ? Results.children(folder) : List.<Path>of()) {
            String name = String.valueOf(earlier.getFileName());
            if (name.equals(PAGE)
                    || name.equals(GuardProfile.FILE_NAME)
                    || SETTINGS.matcher(name).matches()) {
                progress.accept("Moved the earlier " + name + " to " + AtomicFiles.moveAside(earlier) + ".");
            }
        }
        AtomicFiles.write(folder.resolve(PAGE), Format.HTML.render(page));
        progress.accept("Wrote " + folder.resolve(PAGE) + ".");
        for (Map.Entry<String, String> file : settings.entrySet()) {
            AtomicFiles.write(folder.resolve(file.getKey()), file.getValue());
            progress.accept("Wrote " + folder.resolve(file.getKey()) + ", which your service opens.");
        }
        if (guard == null) {
            return null;
        }
        Path profile = folder.resolve(GuardProfile.FILE_NAME);
        AtomicFiles.write(profile, guard);
        return profile;
    }

    private static String settings(Map<String, String> params, Path folder) {
        return JsonLayout.document(SettingsFile.of(InferenceCase.parse(params).settings(), folder));
    }

    /** By the file's name. Those of several models are numbered as in the load file. */
    private static Map<String, String> settings(Sizing sizing, Path folder) {
        Map<String, String> files = new LinkedHashMap<>();
        boolean several = sizing.models().size() > 1;
        for (Sizing.Part part : sizing.models()) {
            Map<String, String> params = new TreeMap<>(part.answer().params());
            if (several) {
                params.put(InferenceCase.BESIDE_OTHERS, "");
            }
            files.put("settings" + (several ? "-" + (files.size() + 1) : "") + ".json", settings(params, folder));
        }
        return files;
    }
}
