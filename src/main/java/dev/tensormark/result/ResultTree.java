package dev.tensormark.result;

import dev.tensormark.common.JsonFiles;
import dev.tensormark.common.TextFiles;
import dev.tensormark.common.UnreadableFileException;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/** Finds the runs under a folder, as build tools and CI servers leave them. */
final class ResultTree {
    private static final int MAX_DEPTH = 12;
    private static final int MAX_FOLDERS = 100_000;

    /** The richest form first. */
    private static final List<String> FORMS = List.of("json", "csv", "scsv", "txt", "text", "log");

    private static final Pattern JMHS =
            Pattern.compile("\"(jmhVersion|primaryMetric)\"|Score Error|Mode +Cnt +Score|# JMH ");

    /** A table rounds to three decimals. */
    private static final double ROUNDING = 0.00051;

    private static final double ROUNDING_IN_CSV = 0.00000051;

    private static final Pattern NUMBER_OR_HASH = Pattern.compile("[0-9a-f]{7,40}|[0-9]+");

    private final Path root;
    private final boolean gaps;
    private int folders;

    private record Found(Path path, Results results) {
        int form() {
            return formOf(path);
        }
    }

    private ResultTree(Path root, boolean gaps) {
        this.gaps = gaps;
        this.root = root;
    }

    static List<Results> read(Path root) {
        return read(root, false);
    }

    /**
     * A build that failed before JMH started leaves an empty folder, or a log that JMH wrote nothing of. Either is a gap if it is
     * named like one that has results, but for its number or hash.
     */
    static List<Results> readWithGaps(Path root) {
        List<Results> runs = new ArrayList<>(read(root, true));
        Set<Path> used = runs.stream()
                .map(found ->
                        root.resolve(root.relativize(Path.of(found.source())).getName(0)))
                .collect(Collectors.toSet());
        Set<String> series = used.stream().map(ResultTree::seriesOf).collect(Collectors.toSet());
        Set<String> names = used.stream().map(ResultTree::stemOf).collect(Collectors.toSet());
        if (runs.stream().anyMatch(found -> found.run() == null)) {
            Results.children(root).stream()
                    .filter(child -> !names.contains(stemOf(child)) && series.contains(seriesOf(child)))
                    .forEach(child -> runs.add(Results.gap(child)));
        }
        runs.sort(Comparator.comparing(found -> Path.of(found.source()), Results.BY_NAME_AND_NUMBER));
        return runs;
    }

    /** Equal for paths that differ only in numbers or hashes, as the runs of one history do. */
    private static String seriesOf(Path path) {
        return NUMBER_OR_HASH.matcher(path.toString()).replaceAll("0");
    }

    private static String stemOf(Path path) {
        return formOf(path) < 0 ? path.toString() : FilenameUtils.removeExtension(path.toString());
    }

    /** One of the results that {@link #read} leaves unread. */
    static Optional<Path> passedOver(Path root) {
        ResultTree tree = new ResultTree(root, false);
        return tree.in(root, 0).isEmpty() ? Optional.empty() : tree.furtherDown();
    }

    private static List<Results> read(Path root, boolean gaps) {
        ResultTree tree = new ResultTree(root, gaps);
        List<Found> onTop = tree.in(root, 0);
        List<Found> all = onTop.isEmpty() ? tree.below(root, 0) : onTop;
        List<Results> runs = all.stream()
                .filter(found -> found.form() <= 0 || all.stream().noneMatch(other -> isACopy(found, other)))
                .map(Found::results)
                .collect(Collectors.toCollection(ArrayList::new));
        if (!onTop.isEmpty()) {
            tree.furtherDown()
                    .ifPresent(path -> runs.set(
                            0,
                            warned(
                                    runs.get(0),
                                    "Only the results directly in " + root
                                            + " were read, and not those further down, such as " + path + ".")));
        }
        return runs;
    }

    /** A subfolder beside runs is often where the old ones were put away, so it is named and not read. */
    private Optional<Path> furtherDown() {
        try {
            return below(root, 0).stream().findFirst().map(Found::path);
        } catch (UnreadableFileException notAskedFor) {
            return Optional.empty();
        }
    }

    private static Results warned(Results results, String warning) {
        return new Results(
                results.source(),
                results.run(),
                results.measurements(),
                Stream.concat(results.warnings().stream(), Stream.of(warning)).toList());
    }

    private List<Found> in(Path folder, int depth) {
        if (++folders > MAX_FOLDERS) {
            throw new UnreadableFileException(
                    root, "has over " + MAX_FOLDERS + " folders. Give one that is nearer to the results.");
        }
        List<Path> children = Results.children(folder);
        boolean hasJson = children.stream().anyMatch(child -> formOf(child) == 0);
        return children.stream()
                .flatMap(child -> read(child, depth == 0, hasJson).map(results -> new Found(child, results)).stream())
                .toList();
    }

    private List<Found> below(Path folder, int depth) {
        return depth == MAX_DEPTH
                ? List.of()
                : Results.children(folder).stream()
                        .filter(child -> Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS)
                                && !child.endsWith("node_modules")
                                && !new RunFolder(child).holdsARun())
                        .flatMap(
                                child -> Stream.concat(in(child, depth + 1).stream(), below(child, depth + 1).stream()))
                        .toList();
    }

    /** A damaged result is refused. Only what never was one is passed over, and a log whose JSON lies beside it. */
    private Optional<Results> read(Path path, boolean onTop, boolean besideJson) {
        if (new RunFolder(path).holdsARun()) {
            return Optional.of(Results.read(path));
        }

        int form = formOf(path);
        if (form < 0 || path.endsWith(Verdicts.FILE_NAME)) {
            return Optional.empty();
        }
        boolean text = form >= FORMS.indexOf("txt");
        if (!onTop && !text && !looksLikeJmhs(path) && !(gaps && isBlank(path))) {
            return Optional.empty();
        }
        try {
            Results results = gaps ? Results.readOrGap(path) : Results.read(path);
            boolean unrelated = results.isAGap() && (text ? besideJson || !looksLikeJmhs(path) : isAProjects(path));
            return unrelated ? Optional.empty() : Optional.of(results);
        } catch (UnreadableFileException e) {
            if (text ? besideJson || !looksLikeJmhs(path) : !looksLikeJmhs(path) && isAProjects(path)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Such as {@code package.json} at the top of a source tree. */
    private static boolean isAProjects(Path file) {
        return Stream.of("pom.xml", "settings.gradle", "settings.gradle.kts", "build.sbt")
                .map(file::resolveSibling)
                .anyMatch(Files::exists);
    }

    /** JMH leaves an empty file, or an empty list, when a run is cut short or fails. */
    private static boolean looksLikeJmhs(Path file) {
        return JMHS.matcher(head(file)).find()
                || (isBlank(file) && String.valueOf(file.getFileName()).matches("(?i)(jmh|results?\\.).*"));
    }

    private static boolean isBlank(Path file) {
        return head(file).matches("[\\s\\[\\]]*");
    }

    private static String head(Path file) {
        try (BufferedReader in = TextFiles.open(file, JmhFile.MAX_MEBIBYTES)) {
            return JmhFile.head(in);
        } catch (IOException e) {
            throw JsonFiles.explain(file, e, "");
        }
    }

    private static int formOf(Path path) {
        String name = String.valueOf(path.getFileName()).toLowerCase(Locale.ROOT);
        return Files.isRegularFile(path) && !name.startsWith("readme")
                ? FORMS.indexOf(FilenameUtils.getExtension(name))
                : -1;
    }

    /**
     * Whether a table only repeats the scores of a richer file, or of an earlier one beside it. Two runs of one series are no
     * copies, though their rounded scores can be equal.
     */
    private static boolean isACopy(Found table, Found other) {
        boolean outranked = other.form() < table.form()
                || (other.form() == table.form()
                        && other.path.compareTo(table.path) < 0
                        && Objects.equals(other.path.getParent(), table.path.getParent())
                        && !seriesOf(other.path).equals(seriesOf(table.path)));
        if (!outranked) {
            return false;
        }
        if (table.results.isAGap()) {
            return stemOf(table.path).equals(stemOf(other.path));
        }
        double rounding = table.form() < FORMS.indexOf("txt") ? ROUNDING_IN_CSV : ROUNDING;
        Map<String, List<Measurement>> richer = other.results.measurements().stream()
                .collect(Collectors.groupingBy(exact -> exact.id().method()));
        return table.results.measurements().stream()
                .allMatch(row -> richer.getOrDefault(row.id().method(), List.of()).stream()
                        .anyMatch(exact -> exact.id().params().equals(row.id().params())
                                && exact.id().mode().equals(row.id().mode())
                                && exact.unit().equals(row.unit())
                                && Math.abs(exact.primary().score()
                                                - row.primary().score())
                                        <= (row.primary().approximate() ? 2 * rounding : rounding)));
    }
}
