package dev.tensormark.suite.run;

import dev.tensormark.common.Quantities;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.measure.FixtureFacts;
import dev.tensormark.measure.ForkOutcome;
import dev.tensormark.measure.HostJvm;
import dev.tensormark.measure.JmhLock;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.Load;
import dev.tensormark.result.RunFolder;
import dev.tensormark.result.RunRecord;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.openjdk.jmh.annotations.Mode;

/** Measures a run's pending cases fork by fork, and saves after each one. */
public final class RunLoop {

    private final RunFolder folder;
    private final SavedForks saved;
    private final HostJvm host;
    private final Consumer<String> progress;
    private final Schedule schedule = new Schedule();
    private final Set<Schedule.Slot> triedAgain = new HashSet<>();
    private RunRecord record;
    private Duration overhead = Duration.ZERO;
    private int launched;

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

        try (Rounds rounds = new Rounds(folder, host)) {
            for (Schedule.Slot slot : slots) {
                // A rival's slot may have served this one already, and a rival's failure makes it run again.
                while (isDue(slot) && !host.isRequested()) {
                    play(rounds, rounds.lineup(slot.caseIndex(), record.cases()), slots.size());
                }
            }
        }
        if (record.withStatus(CaseRecord.Status.PENDING).isEmpty()) {
            record = record.finishedAt(Provenance.now());
            // Once more, so that both files are masked with all that is known by now.
            saved.writeJmhJson(record);
            folder.write(record);
            if (record.withStatus(CaseRecord.Status.FAILED).isEmpty()) {
                saved.delete();
            }
        }
        return record;
    }

    private boolean isDue(Schedule.Slot slot) {
        CaseRecord current = record.cases().get(slot.caseIndex());
        return current.status() == CaseRecord.Status.PENDING && current.forksDone() <= slot.fork();
    }

    private void play(Rounds rounds, Lineup lineup, int forksInAll) throws IOException {
        List<CaseRecord> before = record.cases();
        announce(lineup, forksInAll);
        long start = System.nanoTime();
        Map<Integer, ForkOutcome> outcomes = rounds.launch(lineup, before);
        if (outcomes.values().stream().allMatch(ForkOutcome.Measured.class::isInstance)) {
            Duration beyond = lineup.due().stream()
                    .map(before::get)
                    .map(schedule::workingTime)
                    .reduce(Duration.ofNanos(System.nanoTime() - start), Duration::minus);
            overhead = overhead.plus(beyond.isNegative() ? Duration.ZERO : beyond);
            launched += lineup.due().size();
        } else if (host.wasTheCause() || getsAnotherTry(outcomes)) {
            return;
        }
        for (int index : lineup.due()) {
            ForkOutcome outcome = outcomes.get(index);
            CaseRecord current = outcome == null ? before.get(index) : after(index, outcome);
            CaseRecord.Rival rival = current.rival();
            if (lineup.all().size() == 1
                    || (outcome == null && lineup.pacer() != null && outcomes.containsKey(lineup.pacer()))) {
                // With nothing to set this round against, its rounds would no longer line up with the others'.
                current = current.withRival(null);
            } else if (rival != null && outcome instanceof ForkOutcome.Measured) {
                current = current.withRival(rival.after(Rounds.costs(index, lineup, outcomes, before)));
            }
            record = record.withCase(index, current);
            if (current.reason() != null) {
                progress.accept(
                        "    " + (lineup.all().size() > 1 ? record.labels().apply(current.id()) + " " : "")
                                + current.status() + ": " + current.reason());
            }
        }
        lengthenForSamples(lineup, outcomes);
        if (lineup.due().stream().anyMatch(index -> record.cases().get(index).status() == CaseRecord.Status.OK)) {
            saved.writeJmhJson(record);
        }
        // Last, so that it never lists as done what a kill could still lose.
        folder.write(record);
    }

    /** Rivals take their turns together, so all get what the slowest needs. */
    private void lengthenForSamples(Lineup lineup, Map<Integer, ForkOutcome> outcomes) {
        double callMillis = outcomes.values().stream()
                .flatMap(outcome -> outcome instanceof ForkOutcome.Measured measured
                        ? Stream.of(measured.result())
                        : Stream.empty())
                .filter(fork -> fork.getParams().getMode() == Mode.SampleTime)
                .mapToDouble(fork -> fork.getPrimaryResult().getScore()
                        * fork.getParams().getTimeUnit().toNanos(1)
                        / 1e6)
                .max()
                .orElse(0);
        for (int index : lineup.due()) {
            CaseRecord current = record.cases().get(index);
            if (current.status() == CaseRecord.Status.PENDING) {
                record = record.withCase(
                        index,
                        current.withSettings(current.settings()
                                .withIterationMillis(current.settings().iterationMillisFor(callMillis))));
            }
        }
    }

    /** A failed fork is run once more if what ended it, such as a kill, may not happen again. */
    private boolean getsAnotherTry(Map<Integer, ForkOutcome> failures) {
        Map.Entry<Integer, ForkOutcome> first = failures.entrySet().iterator().next();
        if (first.getValue() instanceof ForkOutcome.Unmeasured lost
                && lost.mayPass()
                && triedAgain.add(new Schedule.Slot(
                        first.getKey(), record.cases().get(first.getKey()).forksDone()))) {
            progress.accept("    " + lost.reason() + " Trying once more.");
            return true;
        }
        return false;
    }

    private CaseRecord after(int index, ForkOutcome outcome) throws IOException {
        CaseRecord current = record.cases().get(index);
        if (outcome instanceof ForkOutcome.Unmeasured unmeasured) {
            return current.endedAs(unmeasured.status(), unmeasured.reason());
        }
        ForkOutcome.Measured measured = (ForkOutcome.Measured) outcome;
        for (String file : current.params().values()) {
            String digest = record.environment().files().get(file);
            if (digest != null && !measured.facts().containsValue(digest)) {
                return current.endedAs(CaseRecord.Status.FAILED, file + " changed during the run. Run it again.");
            }
        }
        saved.save(record, index, measured.result());
        try {
            return current.afterFork(FixtureFacts.merge(current.facts(), measured.facts()))
                    .withLoad(Load.sum(current.load(), measured.load()));
        } catch (WorkloadException disagreement) {
            return current.endedAs(CaseRecord.Status.FAILED, String.valueOf(disagreement.getMessage()));
        }
    }

    private void announce(Lineup lineup, int total) {
        CaseRecord current = record.cases().get(lineup.due().get(0));
        int position = total - Schedule.remaining(record.cases()).size() + 1;
        int others = lineup.all().size() - 1;
        progress.accept("["
                + StringUtils.leftPad(
                        String.valueOf(position), String.valueOf(total).length()) + "/" + total + ", "
                + Quantities.format(
                        schedule.timeLeft(record.cases(), launched == 0 ? null : overhead.dividedBy(launched)))
                + " left] "
                + record.labels().apply(current.id())
                + (others == 0 ? "" : " and " + others + (others == 1 ? " more case" : " more cases"))
                + ", fork " + (current.forksDone() + 1) + " of "
                + current.settings().forks());
        if (others == 0 && current.rival() != null) {
            progress.accept(
                    "    It runs alone and gets no ratio: no case is left to compare it with, or the free memory holds no second fork.");
        }
    }
}
