package dev.tensormark.workload.training;

import dev.tensormark.common.Team;
import dev.tensormark.workload.training.layer.Store;
import java.util.function.IntConsumer;

/** LSTM 10 to 20, then Linear 20 to 5 at each time step, with mean squared error. Each thread takes some of the sequences. */
final class RnnModel extends Model {
    static final int LENGTH = 100;
    static final int INPUTS = 10;
    static final int UNITS = 20;
    static final int OUTPUTS = 5;

    private final RnnLane[] lanes;
    private final Store[] stores;
    private final double[] losses;
    private final IntConsumer forwardLane = this::forwardLane;
    private final IntConsumer backwardLane;
    private int first;
    private int rows;

    RnnModel(Examples examples, int batchRows, long seed, Team team) {
        super(examples, batchRows, seed, team);
        lanes = new RnnLane[team.size()];
        stores = new Store[lanes.length];
        losses = new double[lanes.length];
        for (int i = 0; i < lanes.length; i++) {
            stores[i] = i == 0 ? store : store.replica();
            lanes[i] = new RnnLane(stores[i], (batchRows - 1) / lanes.length + 1);
        }
        backwardLane = lane -> lanes[lane].backward();
    }

    @Override
    public float trainingStep(int batch) {
        first = batch * batchRows;
        rows = examples.rowsIn(batch, batchRows);
        team.forEach(lanesInUse(), forwardLane);
        double loss = 0;
        for (int i = 0; i < lanesInUse(); i++) {
            loss += losses[i];
        }
        return (float) loss;
    }

    @Override
    public void backward() {
        team.forEach(lanesInUse(), backwardLane);
        for (int i = 1; i < lanesInUse(); i++) {
            store.addGradientsOf(stores[i]);
        }
    }

    private int lanesInUse() {
        return Math.min(lanes.length, rows);
    }

    private void forwardLane(int lane) {
        int from = rows * lane / lanesInUse();
        int to = rows * (lane + 1) / lanesInUse();
        losses[lane] = lanes[lane].forward(examples, first + from, to - from, rows);
    }
}
