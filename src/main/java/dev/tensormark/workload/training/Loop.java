package dev.tensormark.workload.training;

import dev.tensormark.common.Values;
import dev.tensormark.workload.meter.MeterBuffer;
import java.util.List;

/** The ways to run the epochs. */
enum Loop {
    VANILLA,
    TRAINER,
    TRAINER_LOGGED,
    DL4J;

    /** Trains one of our own models, and returns its last loss. */
    float fit(TrainingModule module, int epochs) {
        return switch (this) {
            case VANILLA -> byHand(module, epochs);
            case TRAINER -> new Trainer(epochs, List.of()).fit(module);
            case TRAINER_LOGGED -> new Trainer(epochs, List.of(new MeterLogger(new MeterBuffer()))).fit(module);
            case DL4J -> throw new IllegalStateException("DL4J trains a network of its own.");
        };
    }

    @Override
    public String toString() {
        return Values.fold(name()).replace('_', '-');
    }

    private static float byHand(TrainingModule module, int epochs) {
        Optimizer optimizer = module.configureOptimizer();
        float loss = Float.NaN;
        for (int epoch = 0; epoch < epochs; epoch++) {
            for (int batch = 0; batch < module.batchesInAnEpoch(); batch++) {
                loss = Trainer.finite(module.trainingStep(batch), epoch, batch);
                module.backward();
                optimizer.step();
            }
        }
        return loss;
    }
}
