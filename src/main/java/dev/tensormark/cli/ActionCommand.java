package dev.tensormark.cli;

import dev.tensormark.cli.github.Acceptances;
import dev.tensormark.cli.github.Comments;
import dev.tensormark.cli.github.Event;
import dev.tensormark.cli.github.HiddenCredentials;
import dev.tensormark.cli.github.JobCheckout;
import dev.tensormark.common.AtomicFiles;
import dev.tensormark.common.JsonFiles;
import dev.tensormark.common.UnreadableFileException;
import dev.tensormark.gate.ab.AbComparison;
import dev.tensormark.report.VerdictDocument;
import dev.tensormark.report.layout.Format;
import dev.tensormark.result.Outcome;
import dev.tensormark.result.Results;
import dev.tensormark.result.Strictness;
import dev.tensormark.result.Verdicts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The steps of {@code .github/actions/gate}. Its inputs come in variables, so no shell reads a branch's name or a label. */
@Command(name = "action", hidden = true, description = "The steps of the GitHub Action.")
public final class ActionCommand extends Subcommand {
    private static final String STATUS = "status";

    /** It has the token, and runs none of the code under test. It leaves the command for {@link #measure} beside the folder. */
    @Command(name = "prepare")
    int prepare(@Parameters Path folder) throws IOException {
        Event event = Event.of(System.getenv());
        FileUtils.deleteDirectory(folder.toFile());

        String base = new JobCheckout(event).complete();
        String model = event.variable("INPUT_MODEL");
        List<String> command = new ArrayList<>(
                model.isEmpty()
                        ? List.of("ab", "--base-ref=" + base, MeasuringOptions.FOR_A_PULL_REQUEST)
                        : List.of("model", "compare", base + ":./" + model, model));
        command.addAll(SideOptions.words(List.of(event.variable("INPUT_ARGS"))));
        new Acceptances(event, terminal::warning).since(base).forEach(text -> command.add("--accept=" + text));
        if (!event.variable("INPUT_SHARD").isEmpty()) {
            command.add("--shard=" + event.variable("INPUT_SHARD"));
        }
        command.add("--out=" + folder);
        AtomicFiles.write(commandFor(folder), JsonFiles.mapper().build().writeValueAsBytes(command));
        append(event, "GITHUB_OUTPUT", "traces=" + AbComparison.keptTraces() + "\n");
        return ExitStatus.OK;
    }

    /** It runs the code under test, and has no token. Its outcome goes into the folder, for {@link #report}. */
    @Command(name = "measure")
    int measure(@Parameters Path folder) throws IOException {
        String[] command =
                JsonFiles.mapper().build().readValue(commandFor(folder).toFile(), String[].class);
        HiddenCredentials hidden = new HiddenCredentials(Event.of(System.getenv()));
        try (hidden) {
            AtomicFiles.write(folder.resolve(STATUS), String.valueOf(Main.execute(List.of(command), terminal)));
        }
        return ExitStatus.OK;
    }

    private static Path commandFor(Path folder) {
        return Path.of(folder + ".command.json");
    }

    /** To the file that the runner names in this variable. */
    private static void append(Event event, String variable, String text) throws IOException {
        Files.writeString(
                Path.of(event.variable(variable)), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    /** Takes the folder of {@link #measure} or of a single shard, or one with a subfolder for each shard, and exits as the worst of them did. */
    @Command(name = "report")
    int report(@Parameters Path folder) throws IOException {
        Event event = Event.of(System.getenv());
        int status = worstStatus(folder);
        if (!event.variable("INPUT_SHARD").isEmpty()) {
            return status;
        }
        String markdown;
        try {
            markdown = markdown(folder, status);
        } catch (UnreadableFileException e) {
            terminal.error(String.valueOf(e.getMessage()));
            markdown = "# Benchmark gate. No verdict.\n\nA step failed or a shard is missing. The log says why.\n";
            status = ExitStatus.BAD_INPUT;
        }
        if (event.variable("INPUT_ADVISORY").equals("true")) {
            markdown = markdown.replaceFirst("\n", "\n\nThis gate is advisory: it does not fail the job.\n");
        }
        append(event, "GITHUB_STEP_SUMMARY", markdown);
        comment(event, markdown);
        return status;
    }

    private static String markdown(Path folder, int status) throws IOException {
        List<Path> files = Verdicts.filesAt(folder);
        if (files.isEmpty() || status == ExitStatus.BAD_INPUT) {
            throw new UnreadableFileException(folder, "holds no finished comparison.");
        }
        // A lone shard is downloaded with no folder of its own, so only its verdicts can tell that others are missing.
        Verdicts verdicts = Verdicts.readAll(files);
        if (Files.exists(folder.resolve(STATUS))) {
            return Files.readString(folder.resolve("verdicts.md"));
        }
        // The shards have applied their own options, which their statuses show.
        VerdictDocument merged =
                new VerdictDocument(verdicts, status == ExitStatus.OK ? Strictness.ALLOW_UNDECIDED : Strictness.STRICT);
        AtomicFiles.write(folder.resolve("verdicts.html"), Format.HTML.render(merged));
        return Format.MARKDOWN.render(merged);
    }

    /** A shard that was cut short has left no status, and must not pass. */
    private static int worstStatus(Path folder) throws IOException {
        List<Path> parts = !Files.isDirectory(folder) || Files.exists(folder.resolve(STATUS))
                ? List.of(folder)
                : Results.children(folder).stream().filter(Files::isDirectory).toList();
        List<Outcome> outcomes = new ArrayList<>();
        for (Path part : parts) {
            if (Files.exists(part.resolve(STATUS))) {
                ExitStatus.outcomeOf(NumberUtils.toInt(Files.readString(part.resolve(STATUS)), -1))
                        .ifPresent(outcomes::add);
            }
        }
        return parts.isEmpty() || outcomes.size() < parts.size()
                ? ExitStatus.BAD_INPUT
                : ExitStatus.of(outcomes, Strictness.STRICT);
    }

    /** The job's result is the gate's, whether or not the comment can be written. */
    private void comment(Event event, String markdown) {
        if (event.pullRequest().isEmpty()
                || event.isFromAFork()
                || event.variable("INPUT_TOKEN").isEmpty()) {
            terminal.progress(
                    "No comment is written for a fork, without a token, or outside a pull request. See the job's summary.");
            return;
        }
        String repository = event.variable("GITHUB_REPOSITORY");
        String link = "\n\n[The run, with the page of charts](" + event.variable("GITHUB_SERVER_URL") + "/" + repository
                + "/actions/runs/" + event.variable("GITHUB_RUN_ID") + ")";
        try {
            new Comments(event.api(), repository, event.pullRequest().getAsInt())
                    .keep(
                            event.variable("INPUT_NAME"),
                            markdown.stripTrailing() + link + "\n",
                            StringUtils.substringBefore(markdown, '\n') + link);
        } catch (IOException e) {
            terminal.warning("The comment was not written. " + e.getMessage());
        }
    }
}
