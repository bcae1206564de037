package dev.tensormark.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.agent.BoundedLog;
import dev.tensormark.common.Scratch;
import dev.tensormark.plan.Catalog;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.ForkSettings;
import dev.tensormark.result.RunFolder;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.ProfilerConfig;
import org.openjdk.jmh.runner.options.TimeValue;

/** Runs one fork of one case through JMH, and survives whatever the fork does. Owns the forks' temporary folder. */
public final class ForkLauncher implements AutoCloseable {

    private final Catalog catalog = new Catalog();
    private final LoadMeter meter = new LoadMeter();
    private final HostJvm host;
    private final RunFolder folder;
    private final Scratch scratch = new Scratch();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

    public ForkLauncher(RunFolder folder, HostJvm host) throws IOException {
        this.host = host;
        this.folder = folder;
    }

    public static ProfilerConfig profilerConfig(String profiler) {
        return new ProfilerConfig(
                StringUtils.substringBefore(profiler, ':'), StringUtils.substringAfter(profiler, ':'));
    }

    /** How long a fork may take before it counts as hung. */
    public static Duration limit(CaseRecord planned) {
        return planned.settings().iterationTime().plusMillis(planned.settings().timeoutMillis());
    }

    public ForkOutcome launch(CaseRecord planned) throws IOException {
        Duration limit = limit(planned);
        meter.expectAFork();
        AtomicBoolean hung = new AtomicBoolean();
        Future<?> deadline = timer.schedule(
                () -> {
                    hung.set(true);
                    host.killChildren();
                },
                limit.toMillis(),
                TimeUnit.MILLISECONDS);
        BoundedLog log = new BoundedLog() {
            /** JMH writes to its log between iterations. */
            @Override
            public void flush() {
                meter.sample();
            }
        };

        try (PrintStream out = new PrintStream(log, true, UTF_8)) {
            Optional<BenchmarkResult> result = host.runJmh(options(planned, limit), out).stream()
                    .flatMap(run -> run.getBenchmarkResults().stream())
                    .filter(fork -> fork.getIterationResults().size()
                            == planned.settings().iterations())
                    .findFirst();
            return result.isPresent()
                    ? new ForkOutcome.Measured(result.get(), FixtureFacts.foundIn(log.toString()), meter.take())
                    : ForkOutcome.Unmeasured.cutShort("The fork ended before its last iteration. See jmh.log.");
        } catch (RunnerException e) {
            return hung.get() ? ForkOutcome.Unmeasured.hung(planned) : ForkOutcome.Unmeasured.of(e, log.toString());
        } finally {
            deadline.cancel(false);

            meter.take();
            folder.appendToLog(JmhLock.withoutFalseWarning(log.toString()));
        }
    }

    /** Runs a task in a fork that JMH has no part in, and kills it after the limit. */
    public <T> TaskFork.Reply<T> launch(TaskFork.Task<T> task, Duration limit) throws IOException {
        return TaskFork.launch(task, limit, folder);
    }

    /** A fork that is killed or crashes cannot delete its temporary files, so they go into a folder that we delete. */
    public static List<String> housekeeping(Path scratch, Path runFolder) {
        return List.of("-Djava.io.tmpdir=" + scratch, crashLogsIn(runFolder));
    }

    static String crashLogsIn(Path folder) {
        return "-XX:ErrorFile=" + folder.toAbsolutePath().toString().replace("%", "%%") + File.separator
                + "crash-%p.log";
    }

    private Options options(CaseRecord planned, Duration limit) {
        BenchmarkListEntry benchmark = catalog.find(planned.id());
        ForkSettings settings = planned.settings();
        List<String> jvmArgs = new ArrayList<>(benchmark.getJvmArgsAppend().orElse(List.of()));
        jvmArgs.addAll(settings.allJvmArgs());
        jvmArgs.addAll(housekeeping(scratch.path(), folder.path()));
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include("^" + Pattern.quote(planned.benchmark()) + "$")
                .mode(benchmark.getMode())
                .forks(1)
                .warmupForks(0)
                .warmupIterations(settings.warmupIterations())
                .warmupTime(time(settings.warmupMillis()))
                .measurementIterations(settings.iterations())
                .measurementTime(time(settings.iterationMillis()))
                // JMH would interrupt a slow iteration and still report it, so our own limit comes first.
                .timeout(time(2 * limit.toMillis()))
                .shouldFailOnError(true)
                .jvmArgsAppend(jvmArgs.toArray(String[]::new))
                .addProfiler(OrphanGuard.class);
        planned.params().forEach(options::param);
        settings.profilers().stream()
                .map(ForkLauncher::profilerConfig)
                .forEach(profiler -> options.addProfiler(profiler.getKlass(), profiler.getOpts()));
        return options.build();
    }

    static TimeValue time(long millis) {
        if (millis == 0) {
            return TimeValue.NONE;
        }
        return millis % 1000 == 0 ? TimeValue.seconds(millis / 1000) : TimeValue.milliseconds(millis);
    }

    @Override
    public void close() {
        timer.shutdownNow();
        scratch.close();
    }
}
