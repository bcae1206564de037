package dev.tensormark.result;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tensormark.common.Secrets;
import dev.tensormark.common.StoredJson;
import dev.tensormark.common.UnreadableFileException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a comparison, and the content of {@code verdicts.json}.
 *
 * @param method {@code ab} or {@code compare}
 * @param shard as {@code I/N}, if these are one part of a suite
 * @param notMeasured the cases that are not affected, since they run nothing that changed
 * @param selected null unless the cases were chosen by the change
 * @param addedJvmOptions what the gate gave the forks of both sides to reduce noise
 */
public record Verdicts(
        int formatVersion,
        String method,
        String baseSource,
        String newSource,
        @Nullable String shard,
        List<String> warnings,
        List<CaseVerdict> cases,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<CaseId> notMeasured,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Selected selected,

        @JsonInclude(value = JsonInclude.Include.CUSTOM, valueFilter = Unchecked.IfNothing.class)
        Unchecked unchecked,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> addedJvmOptions) {

    public static final int FORMAT_VERSION = 1;
    public static final String FILE_NAME = "verdicts.json";

    /** How the warning starts that belongs at the top of every form of the verdicts. */
    public static final String NO_BASELINE = "The base run cannot serve as a baseline";

    public static final String IDLE_ACCEPTANCE = "An acceptance matches no case";

    public Verdicts {
        notMeasured = List.copyOf(requireNonNullElse(notMeasured, List.of()));
        addedJvmOptions = List.copyOf(requireNonNullElse(addedJvmOptions, List.of()));
        Stream.of(method, baseSource, newSource).forEach(Objects::requireNonNull);
        // Here, so that it holds for files that an earlier release wrote too.
        baseSource = Secrets.inText(baseSource);
        newSource = Secrets.inText(newSource);
        warnings = warnings.stream().map(Secrets::inText).toList();
        unchecked = requireNonNullElse(unchecked, Unchecked.NOTHING);
        UnaryOperator<CaseId> masked = CaseId.masking(idsOf(cases, notMeasured, selected));
        cases = cases.stream().map(one -> one.named(masked.apply(one.id()))).toList();
        notMeasured = notMeasured.stream().map(masked).toList();
        selected = selected == null
                ? null
                : new Selected(selected.notTimed().stream().map(masked).toList(), selected.notCovered());
    }

    /** Of every case, timed or not. */
    public List<CaseId> ids() {
        return idsOf(cases, notMeasured, selected);
    }

    private static List<CaseId> idsOf(List<CaseVerdict> cases, List<CaseId> notAffected, @Nullable Selected selected) {
        return Stream.of(
                        cases.stream().map(CaseVerdict::id).toList(),
                        notAffected,
                        selected == null ? List.<CaseId>of() : selected.notTimed())
                .flatMap(List::stream)
                .toList();
    }

    /** The verdict files that a path stands for: itself, the one in it, or one in each of its subfolders. */
    public static List<Path> filesAt(Path path) {
        if (!Files.isDirectory(path)) {
            return path.endsWith(FILE_NAME) ? List.of(path) : List.of();
        }
        List<Path> folders = Files.exists(path.resolve(FILE_NAME)) ? List.of(path) : Results.children(path);
        return folders.stream()
                .map(folder -> folder.resolve(FILE_NAME))
                .filter(Files::exists)
                .toList();
    }

    public static Verdicts read(Path file) {
        return StoredJson.readVersioned(file, Verdicts.class, FORMAT_VERSION, "Restore the file, or run ab again.");
    }

    /** Reads the shards of one comparison as a whole. A shard that is absent would hide its cases, so it is refused. */
    public static Verdicts readAll(List<Path> files) {
        List<Verdicts> parts = files.stream().map(Verdicts::read).toList();
        Verdicts first = parts.get(0);
        if (parts.size() == 1 && first.shard == null) {
            return first;
        }
        List<String> shards = IntStream.rangeClosed(1, parts.size())
                .mapToObj(i -> i + "/" + parts.size())
                .toList();
        List<String> found = parts.stream()
                .map(part -> requireNonNullElse(part.shard, "a whole suite"))
                .toList();
        if (!found.containsAll(shards)) {
            throw new UnreadableFileException(
                    files.get(0),
                    "the verdicts given are " + String.join(", ", found)
                            + ". Give every shard of one comparison, once.");
        }
        if (parts.stream()
                .anyMatch(
                        part -> !part.baseSource.equals(first.baseSource) || !part.newSource.equals(first.newSource))) {
            throw new UnreadableFileException(
                    files.get(0), "the shards compare different things. Give those of one comparison.");
        }
        return new Verdicts(
                FORMAT_VERSION,
                first.method,
                first.baseSource,
                first.newSource,
                null,
                parts.stream()
                        .flatMap(part -> part.warnings.stream())
                        .filter(warning -> !warning.startsWith(IDLE_ACCEPTANCE)
                                || parts.stream().allMatch(part -> part.warnings.contains(warning)))
                        .distinct()
                        .toList(),
                parts.stream().flatMap(part -> part.cases.stream()).toList(),
                parts.stream()
                        .flatMap(part -> part.notMeasured.stream())
                        .distinct()
                        .toList(),
                Selected.ofShards(parts),
                parts.stream().map(Verdicts::unchecked).reduce(Unchecked.NOTHING, Unchecked::and),
                parts.stream()
                        .flatMap(part -> part.addedJvmOptions.stream())
                        .distinct()
                        .toList());
    }

    /** Names a side that differs from the other in one parameter, given as {@code NAME=VALUE}. */
    public static String sourceWith(String assignment, String side) {
        return assignment + " in " + side;
    }

    /** The base's and the new side's value, if the comparison varied this parameter and they are single words. */
    public List<String> valuesOf(String parameter) {
        Pattern varied = Pattern.compile(sourceWith(Pattern.quote(parameter) + "=(\\S+)", ""));
        List<String> values = Stream.of(baseSource, newSource)
                .map(varied::matcher)
                .filter(Matcher::lookingAt)
                .map(found -> found.group(1))
                .toList();
        return values.size() == 2 ? values : List.of();
    }

    /** Whether the base is a ref, or a file in one, so that the messages of the commits since then were read. */
    @JsonIgnore
    public boolean isAgainstACommit() {
        return method.equals("ab") && baseSource.matches(".* \\([0-9a-f]{12}\\)|commit [0-9a-f]{12}|[^\\s=:]{2,}:.+");
    }

    /** One for each thing that was asked for. A case that runs nothing that changed is cleared by that, as is a shard that got no case. One for which others stood has none. */
    public List<Outcome> outcomes() {
        List<Outcome> all = new ArrayList<>();
        cases.forEach(one -> all.add(one.outcome()));
        notMeasured.forEach(id -> all.add(Outcome.Decided.CLEARED));
        unchecked.budgets().forEach(budget -> all.add(Outcome.NotChecked.UNCHECKABLE));
        unchecked.others().forEach(other -> all.add(Outcome.NotChecked.SUSPECT));
        return all.isEmpty() && shard != null ? List.of(Outcome.Decided.CLEARED) : all;
    }

    public boolean fail() {
        return cases.stream().anyMatch(CaseVerdict::fails);
    }

    public long count(CaseVerdict.Verdict verdict) {
        return cases.stream().filter(one -> one.verdict() == verdict).count();
    }
}
