package dev.tensormark.suite;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tensormark.cli.Converters;
import dev.tensormark.cli.ExitStatus;
import dev.tensormark.cli.Subcommand;
import dev.tensormark.cli.WholeJvm;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Values;
import dev.tensormark.gate.OutputReason;
import dev.tensormark.gate.SuiteReason;
import dev.tensormark.plan.Selection;
import dev.tensormark.report.content.Document;
import dev.tensormark.report.layout.Format;
import dev.tensormark.result.Outcome;
import dev.tensormark.result.Strictness;
import dev.tensormark.suite.capacity.AnswerFolder;
import dev.tensormark.suite.capacity.BoxLoad;
import dev.tensormark.suite.capacity.Capacity;
import dev.tensormark.suite.capacity.CapacityDocument;
import dev.tensormark.suite.capacity.CapacityRequest;
import dev.tensormark.suite.capacity.Demand;
import dev.tensormark.suite.capacity.RateAnswer;
import dev.tensormark.suite.capacity.RateCapacity;
import dev.tensormark.suite.capacity.RateDocument;
import dev.tensormark.suite.capacity.Sizing;
import dev.tensormark.workload.inference.RequestCase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "capacity",
        description =
                "Find the most cameras, or texts a second, that this machine can serve, and the setting that gets there.")
final class CapacityCommand extends Subcommand implements Callable<Integer> {
    private static final int USUAL_PERIODS = 60;
    private static final Duration USUAL_LENGTH = Duration.ofSeconds(30);
    private static final Duration SHORT_RUN = Duration.ofSeconds(10);
    private static final int MAX_PERIODS = 1_000_000;

    private Format format = Format.TEXT;

    @Option(
            names = "--budget",
            converter = Converters.ExactDuration.class,
            paramLabel = "TIME",
            description = "How long a camera may wait for its result, such as 100ms. For texts, the p99 of a request.")
    @Nullable
    Duration budget;

    @Option(
            names = "--period",
            paramLabel = "TIME",
            description =
                    "How often each camera sends data, such as 33.3ms; 1s by default. Without --queue, a period that is shorter than the budget is the deadline.")
    @Nullable
    String period;

    @Option(
            names = "--load",
            paramLabel = "FILE",
            description =
                    "A JSON file with several models that each camera runs, in place of --budget, --period and -p.")
    @Nullable
    Path load;

    @Option(
            names = "--arrivals",
            paramLabel = "together|spread",
            description = "Whether all cameras send at a period's start (the default), or evenly over it.")
    @Nullable
    String arrivals;

    @Option(
            names = "--queue",
            description = "Let data wait for a budget that is longer than the period, as in a jitter buffer.")
    boolean queue;

    @Option(
            names = "-p",
            paramLabel = "NAME=V1,V2",
            description =
                    "The model, shape, inputs and reference; or the only engine, device, precision, batch, threads, streams or options to try.")
    List<String> params = new ArrayList<>();

    @Mixin
    AccuracyOptions accuracy;

    @Option(
            names = "--periods",
            paramLabel = "N",
            description =
                    "The length of the load test, in periods of the slowest model. By default at least 60, and 30 s. A p95 needs 130.")
    @Nullable
    String periods;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            description = "The least length of the load test, as a time. Under 10s confirms nothing.")
    @Nullable
    Duration duration;

    @Option(
            names = "--cameras",
            paramLabel = "N",
            description = "Only check whether so many cameras fit, in 95%% of the periods.")
    @Nullable
    String cameras;

    @Option(
            names = "--rate",
            paramLabel = "N",
            description = "For texts: only check whether so many requests a second fit.")
    @Nullable
    String rate;

    @Option(
            names = "--allow-undecided",
            description =
                    "Exit with 0 even if the load test is too short to confirm the answer, or an output was not checked.")
    boolean allowUndecided;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
    void setFormat(String text) {
        format = Format.parse(text, CapacityDocument.FORMATS);
    }

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "The folder for settings.json, profile.json and the page; results/capacity by default.")
    Path out = Path.of("results", "capacity");

    @Override
    public Integer call() throws IOException {

        BoxLoad models = models();
        accuracy.checkPaired(models.models().stream().anyMatch(Demand::isScored));
        if (models.models().get(0).takesTexts()) {
            return sizeForTexts(models.models().get(0));
        }
        if (rate != null) {
            throw new BadInputException(
                    "--rate is for a model with -p inputs=NAME=text:FILE. For cameras, give --cameras.");
        }
        CapacityRequest request = new CapacityRequest(
                models,
                load != null,
                accuracy.limit(),
                periods(models),
                cameras == null ? null : Values.wholeNumber("--cameras", cameras, 1, 10_000_000));
        if (models.models().stream().anyMatch(model -> model.budget().compareTo(model.deadline()) > 0)) {
            terminal.warning(
                    "The budget is longer than the period. Data would pile up, so the period is the deadline. --queue lets data wait for longer.");
        }
        Path folder = AnswerFolder.choose(out, cameras == null ? null : "cameras-" + request.cameras());
        Optional<Sizing> answer;
        try (WholeJvm jvm = new WholeJvm()) {
            answer = Capacity.size(request, folder, jvm, terminal::progress);
        }
        if (answer.isEmpty()) {
            return interrupted();
        }
        Path profile = AnswerFolder.save(answer.get(), folder, terminal::progress);
        return finish(
                new CapacityDocument(answer.get(), profile),
                profile == null ? Outcome.Decided.FAILED : Outcome.Decided.CLEARED,
                answer.get().outputs(),
                request);
    }

    private int sizeForTexts(Demand demand) throws IOException {
        if (period != null || arrivals != null || queue || periods != null || cameras != null) {
            throw new BadInputException(
                    "Texts arrive at random, so leave out --period, --periods, --arrivals, --queue and --cameras. --duration and --rate take their place.");
        }
        Double only = rate == null ? null : RequestCase.rate("--rate", rate);
        Duration length = requireNonNullElse(duration, USUAL_LENGTH);
        if (only != null) {
            // Refuses a run past the limit now, and not after the search.
            new RequestCase(1, only, demand.budget(), length).requests();
        }
        // CapacitySearch scores a setting by the rows that it serves in a period. For texts, the budget is that period.
        CapacityRequest request = new CapacityRequest(
                new BoxLoad(List.of(new Demand(demand.budget(), demand.budget(), false, demand.params())), false),
                false,
                accuracy.limit(),
                Math.toIntExact(length.plus(demand.budget()).minusNanos(1).dividedBy(demand.budget())),
                null);
        Path folder = AnswerFolder.choose(out, only == null ? null : "rate-" + Values.plain(only));
        Optional<RateAnswer> answer;
        try (WholeJvm jvm = new WholeJvm()) {
            answer = RateCapacity.size(request, only, folder, jvm, terminal::progress);
        }
        if (answer.isEmpty()) {
            return interrupted();
        }
        Path profile = AnswerFolder.save(answer.get(), folder, terminal::progress);
        return finish(
                new RateDocument(answer.get(), profile),
                answer.get().outcome(),
                request.outputs(0, answer.get().facts()),
                request);
    }

    private int interrupted() {
        terminal.progress("Interrupted. There is no answer.");
        return ExitStatus.INTERRUPTED;
    }

    /** Prints the answer, and returns the exit status. */
    private int finish(Document answer, Outcome fits, List<OutputReason> outputs, CapacityRequest request)
            throws IOException {
        terminal.progress("");
        terminal.result(terminal.render(format, answer));
        List<Outcome> outcomes = new ArrayList<>(List.of(fits));
        for (OutputReason output : outputs) {
            outcomes.add(output.outcome());
            if (output.ruling().isFailed()) {
                terminal.error(output.text());
            } else if (!output.ruling().isCleared()) {
                terminal.progress("Undecided: " + output.text());
            }
        }
        if (fits == Outcome.Decided.CLEARED && request.length().compareTo(SHORT_RUN) < 0) {
            SuiteReason tooShort = new SuiteReason.PacedRunTooShort(SHORT_RUN);
            terminal.progress("Undecided: " + tooShort.text());
            outcomes.add(tooShort.outcome());
        }
        return ExitStatus.of(outcomes, allowUndecided ? Strictness.ALLOW_UNDECIDED : Strictness.STRICT);
    }

    private BoxLoad models() {
        if (load == null
                ? budget == null
                : (budget != null || period != null || !params.isEmpty() || accuracy.score != null)) {
            throw new BadInputException(
                    load == null
                            ? "capacity needs --budget, as in --budget 100ms, or --load FILE. See capacity --help."
                            : "A load file gives each model its budget, period and parameters. Leave out --budget, --period, --score and -p.");
        }
        BoxLoad given = load != null
                ? Capacity.readLoad(load)
                : new BoxLoad(
                        List.of(new Demand(
                                requireNonNull(budget),
                                Demand.period("--period", requireNonNullElse(period, "1s")),
                                false,
                                new Selection(List.of(), accuracy.addedTo(params), null).overrides())),
                        false);
        return new BoxLoad(
                given.models().stream()
                        .map(model -> queue ? model.queued() : model)
                        .toList(),
                arrivals == null ? given.spread() : BoxLoad.isSpread("arrivals", arrivals));
    }

    private int periods(BoxLoad models) {
        Duration slowest = models.slowestPeriod();
        Duration least = duration != null ? duration : periods == null ? USUAL_LENGTH : Duration.ZERO;
        long count = Math.max(
                least.plus(slowest).minusNanos(1).dividedBy(slowest),
                periods != null
                        ? Values.wholeNumber("--periods", periods, 4, 100_000)
                        : duration == null ? USUAL_PERIODS : 4);
        if (models.models().stream()
                .anyMatch(model -> slowest.multipliedBy(count).dividedBy(model.period()) > MAX_PERIODS)) {
            throw new BadInputException("The load test would have over " + MAX_PERIODS
                    + " periods of one model, which is the limit. Give a shorter --duration or fewer --periods.");
        }

        return (int) count;
    }
}
