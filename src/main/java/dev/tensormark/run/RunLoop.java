package dev.tensormark.run;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.tensormark.fork.FixtureFacts;
import dev.tensormark.fork.ForkLauncher;
import dev.tensormark.fork.ForkOutcome;
import dev.tensormark.fork.HostJvm;
import dev.tensormark.fork.JmhLock;
import dev.tensormark.plan.Quantities;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.RunFolder;
import dev.tensormark.result.RunRecord;
import dev.tensormark.workload.WorkloadException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** Measures a run's pending cases fork by fork, and saves after each one. */
@API(status = INTERNAL)
public final class RunLoop {

    private final RunFolder folder;
    private final SavedForks saved;
    private final HostJvm host;
    private final Consumer<String> progress;
    private final Schedule schedule = new Schedule();
    private RunRecord record;

    private RunLoop(RunFolder folder, RunRecord record, HostJvm host, Consumer<String> progress) {
        this.folder = folder;
        this.record = record;
        this.host = host;
        this.progress = progress;
        saved = new SavedForks(folder);
    }

    /** Returns the run as saved, which is unfinished only after an interruption. */
    public static RunRecord start(RunRecord plan, Destination destination, HostJvm host, Consumer<String> progress)
            throws IOException {
        JmhLock lock = new JmhLock();
        try (lock) {
            destination.clear(progress);
            return new RunLoop(destination.folder(), plan, host, progress).measure();
        }
    }

    /** Goes on with a run that {@link ResumeCheck} has accepted. */
    public static RunRecord resume(RunRecord stored, RunFolder folder, HostJvm host, Consumer<String> progress)
            throws IOException {
        JmhLock lock = new JmhLock();
        try (lock) {
            return new RunLoop(folder, stored, host, progress).measure();
        }
    }

    private RunRecord measure() throws IOException {
        folder.write(record);
        saved.writeJmhJson(record);
        List<Schedule.Slot> slots = Schedule.remaining(record.cases());
        progress.accept("Profile " + record.profile() + ": " + schedule.describe(record.cases()) + ".");

        Duration overhead = Duration.ZERO;
        int launched = 0;
        try (ForkLauncher launcher = new ForkLauncher(folder, host)) {
            for (int i = 0; i < slots.size() && !host.isRequested(); i++) {
                int index = slots.get(i).caseIndex();
                CaseRecord one = record.cases().get(index);
                if (one.status() != CaseRecord.Status.PENDING) {
                    continue;
                }
                announce(one, i + 1, slots.size(), launched == 0 ? null : overhead.dividedBy(launched));
                long start = System.nanoTime();
                ForkOutcome outcome = launcher.launch(one);
                if (outcome instanceof ForkOutcome.Measured) {
                    Duration beyond =
                            Duration.ofNanos(System.nanoTime() - start).minus(schedule.iterationTime(one));
                    overhead = overhead.plus(beyond.isNegative() ? Duration.ZERO : beyond);
                    launched++;
                } else if (host.wasTheCause()) {
                    break;
                }
                save(index, after(index, outcome));
            }
        }
        if (record.withStatus(CaseRecord.Status.PENDING).isEmpty()) {
            record = record.finishedAt(Provenance.now());
            folder.write(record);
            saved.delete();
        }
        return record;
    }

    private CaseRecord after(int index, ForkOutcome outcome) throws IOException {
        CaseRecord one = record.cases().get(index);
        if (outcome instanceof ForkOutcome.Unmeasured unmeasured) {
            return one.endedAs(unmeasured.status(), unmeasured.reason());
        }
        ForkOutcome.Measured measured = (ForkOutcome.Measured) outcome;
        for (String file : one.params().values()) {
            String digest = record.environment().files().get(file);
            if (digest != null && !measured.facts().containsValue(digest)) {
                return one.endedAs(CaseRecord.Status.FAILED, file + " changed during the run. Run it again.");
            }
        }
        saved.save(index, one.forksDone(), measured.result());
        try {
            return one.afterFork(FixtureFacts.merge(one.facts(), measured.facts()));
        } catch (WorkloadException disagreement) {
            return one.endedAs(CaseRecord.Status.FAILED, String.valueOf(disagreement.getMessage()));
        }
    }

    private void save(int index, CaseRecord changed) throws IOException {
        record = record.withCase(index, changed);
        if (changed.status() == CaseRecord.Status.OK) {
            saved.writeJmhJson(record);
        } else if (changed.reason() != null) {
            progress.accept("    " + changed.status() + ": " + changed.reason());
        }
        // Last, so that it never lists as done what a kill could still lose.
        folder.write(record);
    }

    private void announce(CaseRecord one, int position, int total, @Nullable Duration overheadPerFork) {
        progress.accept("["
                + StringUtils.leftPad(
                        String.valueOf(position), String.valueOf(total).length()) + "/" + total + ", "
                + Quantities.format(schedule.timeLeft(record.cases(), overheadPerFork)) + " left] "
                + record.labels().apply(one.id()) + ", fork " + (one.forksDone() + 1) + " of "
                + one.settings().forks());
    }
}
