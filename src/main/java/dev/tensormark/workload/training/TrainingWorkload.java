package dev.tensormark.workload.training;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tensormark.common.Team;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.Values;
import dev.tensormark.common.WorkloadException;
import dev.tensormark.common.facts.Facts;
import dev.tensormark.common.facts.TrainingFacts;
import dev.tensormark.serve.machine.Host;
import dev.tensormark.workload.training.layer.Blas;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** One training case with its data in memory, checked and warmed up. */
public final class TrainingWorkload implements AutoCloseable {
    /** The check trains for whole epochs of at least so many steps, which also warms up the compiler. */
    private static final int CHECKED_STEPS = 200;

    private static final int CHECKED_DL4J_STEPS = 4;

    private final TrainingCase settings;
    private final TrainingFacts facts;
    private final Examples examples;
    private final Team team;
    private @Nullable Dl4jTraining dl4j;

    private TrainingWorkload(TrainingCase settings) {
        this.settings = settings;
        IdxFiles files = settings.files();
        int allowed = requireNonNullElse(settings.threads(), Host.usableCores());
        // Our models share out whole layers. BLAS's own threads would pass each product's result from core to core.
        boolean ours = settings.loop() != Loop.DL4J;
        int blasThreads = Blas.start(ours ? 1 : allowed);
        String digest = files == null ? null : files.sha256();
        if (files != null) {
            examples = Examples.of(files.read());
        } else {
            examples = settings.task() == Task.RNN
                    ? GeneratedData.sequences()
                    : Examples.of(GeneratedData.images(GeneratedData.IMAGES));
        }
        team = new Team(ours ? settings.task().teamSize(allowed, settings.batchRows()) : 1);
        facts = new TrainingFacts(settings.batchRows(), digest, examples.count(), ours ? team.size() : blasThreads);
    }

    /**
     * Makes or reads the data, and checks that the model trains and that the loops agree.
     *
     * @throws BadInputException if a value or a file is wrong
     * @throws UnavailableException if the case cannot run here
     * @throws WorkloadException if the check fails
     */
    public static TrainingWorkload prepare(Map<String, String> params) {
        TrainingWorkload workload = new TrainingWorkload(TrainingCase.parse(params));
        try {
            workload.check();
            return workload;
        } catch (RuntimeException e) {
            workload.close();
            throw e;
        }
    }

    /**
     * One run: builds the model and its optimizer from the seed, trains for the epochs, and returns the last loss.
     *
     * @throws WorkloadException if a loss is not finite
     */
    public float train(long seed) {
        return dl4j != null ? dl4j.fit(seed, settings.epochs()) : train(settings.loop(), seed, settings.epochs());
    }

    /**
     * One run of each of our own loops from the same seed, taking turns. Returns the nanoseconds of each.
     *
     * @throws WorkloadException if they end with different losses
     */
    public long[] trainInTurn(List<String> names, long seed) {
        List<Loop> loops = names.stream()
                .map(name -> Values.choice("loop", name, Loop.class))
                .toList();
        Map<Loop, SlicedRun> runs = new EnumMap<>(Loop.class);
        List<Loop> order = new ArrayList<>(loops);
        Random random = new Random(seed);
        try {
            Collections.shuffle(order, random);
            order.forEach(loop -> runs.put(loop, new SlicedRun(loop, () -> newModel(seed), settings.epochs())));
            SlicedRun first = requireNonNull(runs.get(loops.get(0)));
            while (!first.isDone()) {
                Collections.shuffle(order, random);
                order.stream().map(runs::get).forEach(SlicedRun::takeTurn);
            }
            runs.forEach((loop, run) -> requireParity(first.loss(), loop, run.loss()));
            return loops.stream().map(runs::get).mapToLong(SlicedRun::nanos).toArray();
        } finally {
            runs.values().forEach(SlicedRun::close);
        }
    }

    /** What the report should know of the case. */
    public Map<String, Object> facts() {
        return Facts.toMap(facts);
    }

    @Override
    public void close() {

        examples.close();
    }

    static void requireParity(float byHand, Loop loop, float other) {
        if (Float.compare(byHand, other) != 0) {
            throw new WorkloadException("The loops do not do the same work: from one seed, vanilla ends with the loss "
                    + byHand + " and " + loop + " with " + other + ".");
        }
    }

    private float train(Loop loop, long seed, int epochs) {
        try (Model model = newModel(seed)) {
            return loop.fit(model, epochs);
        }
    }

    private Model newModel(long seed) {
        return settings.task().newModel(examples, settings.batchRows(), seed, team);
    }

    private void check() {
        UnavailableException.throwIfAny(settings.obstacle(examples.count()));
        if (settings.loop() == Loop.DL4J) {
            dl4j = Dl4jTraining.of(settings.task(), examples, settings.batchRows());
            Dl4jTraining oneBatch = dl4j.firstBatchOnly();
            requireChange(oneBatch.fit(0, 1), oneBatch.fit(0, CHECKED_DL4J_STEPS));
            return;
        }
        int epochs = (CHECKED_STEPS - 1) / examples.batches(settings.batchRows()) + 1;
        float byHand = train(Loop.VANILLA, 0, epochs);
        // Every fork runs every loop, so that the compiler has seen the same in the two sides of a comparison.
        for (Loop loop : List.of(Loop.TRAINER, Loop.TRAINER_LOGGED)) {
            requireParity(byHand, loop, train(loop, 0, epochs));
        }
        try (Model untrained = newModel(0)) {
            requireChange(untrained.trainingStep(untrained.batchesInAnEpoch() - 1), byHand);
        }
    }

    /** A loss need not fall: with a tiny batch or random labels, this recipe does not learn. */
    private static void requireChange(float before, float after) {
        if (before == after) {
            throw new WorkloadException("The model does not train: its loss stayed at " + before + ".");
        }
    }
}
