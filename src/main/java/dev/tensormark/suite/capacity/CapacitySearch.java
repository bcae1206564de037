package dev.tensormark.suite.capacity;

import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.facts.AccuracyFacts;
import dev.tensormark.common.facts.AccuracyLimit;
import dev.tensormark.common.facts.OutputFinding;
import dev.tensormark.common.facts.OutputRuling;
import dev.tensormark.gate.OutputReason;
import dev.tensormark.serve.graph.MetricGan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the setting that serves most cameras in a tight loop. It tries every engine once, and then climbs along one
 * parameter at a time from the best two only.
 */
final class CapacitySearch {
    private static final int FIRST_BATCH = 16;
    private static final int ENGINES_TO_TUNE = 2;

    /** An engine further behind than this will not catch up by tuning. */
    private static final double WORTH_TUNING = 0.65;

    /** A smaller gain is noise. */
    private static final double WORTH_A_STEP = 1.03;

    private static final double WORTH_PROVING = 1.1;
    private static final double WORTH_SPINNING = 1.1;

    private final CameraChoices choices;
    private final Demand demand;
    private final AccuracyLimit accuracy;
    private final Function<CameraSetting, CameraForks.Probe> prober;
    private final Consumer<String> progress;
    private final Map<CameraSetting, Optional<Found>> tried = new LinkedHashMap<>();
    private final List<String> leftOut;
    private final List<Found> unproven = new ArrayList<>();
    private @Nullable String lowerPrecision;

    /** @param score the cameras that fit, or below 1 the share of a call that does */
    record Found(CameraSetting setting, CameraForks.Probe probe, double score) {}

    CapacitySearch(
            CameraChoices choices,
            Demand demand,
            AccuracyLimit accuracy,
            Function<CameraSetting, CameraForks.Probe> prober,
            Consumer<String> progress) {
        this.choices = choices;
        this.demand = demand;
        this.accuracy = accuracy;
        this.prober = prober;
        this.progress = progress;
        leftOut = new ArrayList<>(choices.leftOut());
    }

    /** Every setting that was measured and may compete, best first. */
    List<Found> run() {
        CameraChoices.Split split = choices.splits().get(0);
        // Texts start alone, since int8 cannot batch them.
        int batch = choices.batches().stream()
                .filter(size -> size <= (demand.takesTexts() ? 1 : FIRST_BATCH))
                .reduce(choices.batches().get(0), Math::max);
        for (Map<String, String> engine : choices.engines()) {
            CameraSetting first = new CameraSetting(engine, batch, split.threads(), split.streams());
            if (score(first) == 0 && "f32".equals(engine.get("precision"))) {
                // The model may declare a free batch and still run at 1 alone.
                score(first.withBatch(choices.batches().get(0)));
            }
        }
        leaveOutNanUnlessAllHaveIt();
        List<Found> engines = new ArrayList<>(ranked());
        // By speed, since one call that is too long says little about smaller batches.
        engines.sort(Comparator.comparing(CapacitySearch::secondsARow));
        unproven.stream()
                .min(Comparator.comparing(CapacitySearch::secondsARow))
                .filter(lower -> !engines.isEmpty() && secondsARow(engines.get(0)) > WORTH_PROVING * secondsARow(lower))
                .ifPresent(lower -> lowerPrecision = String.format(
                        Locale.ROOT,
                        "%s might serve about %.1f times as many, but generated input cannot vouch for its accuracy. Give real samples for the input NAME with -p inputs=NAME=each:FILE.npy, or accept it with -p precision=%s.",
                        lower.setting.engine(),
                        secondsARow(engines.get(0)) / secondsARow(lower),
                        lower.setting.model().get("precision")));
        engines.stream()
                .limit(ENGINES_TO_TUNE)
                .filter(engine -> secondsARow(engines.get(0)) >= WORTH_TUNING * secondsARow(engine))
                .forEach(engine -> tune(engine.setting));
        return ranked();
    }

    /** What a precision that could not compete might gain, if that is anything. */
    @Nullable
    String lowerPrecision() {
        return lowerPrecision;
    }

    /** A model can be close on noise and far off on real data. The built-in one's weights mean nothing, and nobody deploys it. */
    private boolean restsOnNoise(CameraSetting setting, CameraForks.Probe probe) {
        return !"f32".equals(setting.model().get("precision"))
                && !demand.params().containsKey("precision")
                && !MetricGan.NAME.equals(setting.model().get("model"))
                && AccuracyFacts.isFromGeneratedInput(probe.stored());
    }

    List<String> leftOut() {
        return leftOut;
    }

    /** NaN from every engine points to the inputs, and the times still hold. NaN from only some engines is their fault. */
    private void leaveOutNanUnlessAllHaveIt() {
        List<Found> all = ranked();
        List<Found> withNan = all.stream()
                .filter(found -> found.probe.facts().output() == OutputFinding.NAN)
                .toList();
        if (withNan.size() < all.size()) {
            for (Found found : withNan) {
                tried.put(found.setting, Optional.empty());
                leftOut.add(found.setting + ": Its output holds NaN.");
            }
        }
    }

    private void tune(CameraSetting first) {
        CameraSetting start = first.spinsByDefault() && worth(first.withoutSpinning()) > worth(first)
                ? first.withoutSpinning()
                : first;
        CameraSetting fitting = score(start) < 1 || demand.takesTexts() ? climbBatch(start) : start;
        climbBatch(climb(
                fitting,
                choices.splits().stream()
                        .map(split ->
                                new CameraSetting(fitting.model(), fitting.batch(), split.threads(), split.streams()))
                        .toList()));
    }

    private CameraSetting climbBatch(CameraSetting from) {
        return climb(from, choices.batches().stream().map(from::withBatch).toList());
    }

    /** Goes up the ladder while that helps, and else down. */
    private CameraSetting climb(CameraSetting from, List<CameraSetting> ladder) {
        int start = ladder.indexOf(from);
        int at = start;
        // Where a call is too long already, a higher rung would only make it longer.
        for (int step : score(from) < 1 ? List.of(-1) : List.of(1, -1)) {
            while (at + step >= 0
                    && at + step < ladder.size()
                    && score(ladder.get(at + step)) > WORTH_A_STEP * score(ladder.get(at))) {
                at += step;
            }
            if (at != start) {
                break;
            }
        }
        return ladder.get(at);
    }

    /** Spinning takes whole cores from the rest of the box, so it must serve clearly more cameras to be chosen. */
    private static double worth(Found found) {
        return found.score / (found.setting.spinsByDefault() ? WORTH_SPINNING : 1);
    }

    private double worth(CameraSetting setting) {
        return tried.computeIfAbsent(setting, this::measure)
                .map(CapacitySearch::worth)
                .orElse(0.0);
    }

    private double score(CameraSetting setting) {
        return tried.computeIfAbsent(setting, this::measure).map(Found::score).orElse(0.0);
    }

    private Optional<Found> measure(CameraSetting setting) {
        progress.accept("Trying " + setting);
        try {
            CameraForks.Probe probe = prober.apply(setting);
            UnavailableException.throwIfAny(objection(setting, probe));
            double calls = demand.limitSeconds() / probe.seconds();
            double cameras = new Choice(demand, setting, probe.seconds(), choices.anyBatch()).estimate(false);
            Found found = new Found(setting, probe, calls < 1 ? calls : cameras);
            if (restsOnNoise(setting, probe)) {
                unproven.add(found);
                throw new UnavailableException("Its accuracy was checked on generated input alone.");
            }
            return Optional.of(found);
        } catch (UnavailableException e) {
            if (leftOut.stream()
                    .noneMatch(earlier ->
                            earlier.startsWith(setting.engine()) && earlier.endsWith(String.valueOf(e.getMessage())))) {
                leftOut.add(setting + ": " + e.getMessage());
            }
            return Optional.empty();
        }
    }

    /**
     * A setting at a reduced precision competes only if all its outputs are cleared. One in f32 gives up nothing, so only an output that
     * is known to be off keeps it out, and NaN is left to {@link #leaveOutNanUnlessAllHaveIt}.
     */
    private @Nullable String objection(CameraSetting setting, CameraForks.Probe probe) {
        boolean f32 = "f32".equals(setting.model().get("precision"));
        boolean ownFile = AccuracyFacts.of(probe.stored()).referenceSha256() == null;
        if (f32 && ownFile && probe.facts().output() == OutputFinding.NAN) {
            return null;
        }
        Stream<OutputRuling> usual = f32 && ownFile && probe.facts().minScore() == null
                ? AccuracyLimit.NONE.judge(probe.stored()).stream()
                : Stream.empty();
        return Stream.concat(accuracy.judge(probe.stored()).stream(), usual)
                .filter(ruling -> f32 ? ruling.differs() : !ruling.isCleared())
                .map(ruling -> new OutputReason(ruling).text())
                .findFirst()
                .orElse(null);
    }

    private List<Found> ranked() {
        return tried.values().stream()
                .flatMap(Optional::stream)
                .sorted(Comparator.comparing((Found found) -> found.score >= 1)
                        .thenComparing(found -> worth(found))
                        .reversed())
                .toList();
    }

    static double secondsARow(Found found) {
        return found.probe.seconds() / found.setting.batch() / found.setting.streams();
    }
}
