package dev.tensormark.workload.training;

import dev.tensormark.common.Team;
import dev.tensormark.workload.training.layer.Parameter;
import java.util.List;
import java.util.function.IntConsumer;

/** Adam with PyTorch's defaults. */
final class Adam implements Optimizer {
    private static final double BETA1 = 0.9;
    private static final double BETA2 = 0.999;
    private static final float EPSILON = 1e-8f;

    /** Where the gradient stays zero, the moments would decay into subnormal numbers, which are many times slower. */
    private static final float FLUSHES_MEAN = 1e-20f;

    private static final float FLOOR_OF_SQUARE = 1e-36f;

    private final Parameter[] parameters;
    private final float[][] means;
    private final float[][] squares;
    private final float learningRate;
    private final Team team;
    private final int members;
    private final IntConsumer update = this::update;
    private int steps;
    private float rate;
    private float epsilon;

    Adam(List<Parameter> parameters, float learningRate, Team team) {
        this.team = team;
        members = parameters.stream().mapToInt(Parameter::member).max().orElse(0) + 1;
        this.parameters = parameters.toArray(Parameter[]::new);
        this.learningRate = learningRate;
        means = parameters.stream()
                .map(parameter -> new float[parameter.values().length])
                .toArray(float[][]::new);
        squares = parameters.stream()
                .map(parameter -> new float[parameter.values().length])
                .toArray(float[][]::new);
    }

    @Override
    public void step() {
        steps++;
        double squareCorrection = Math.sqrt(1 - Math.pow(BETA2, steps));
        rate = (float) (learningRate * squareCorrection / (1 - Math.pow(BETA1, steps)));
        epsilon = (float) (EPSILON * squareCorrection);
        team.forEach(members, update);
    }

    private void update(int member) {
        for (int i = 0; i < parameters.length; i++) {
            if (parameters[i].member() == member) {
                updateMoments(means[i], squares[i], parameters[i].gradient());
                descend(parameters[i].values(), means[i], squares[i], rate, epsilon);
            }
        }
    }

    private static void updateMoments(float[] mean, float[] square, float[] gradient) {
        for (int i = 0; i < mean.length; i++) {
            float slope = gradient[i];
            mean[i] = ((float) BETA1 * mean[i] + (float) (1 - BETA1) * slope + FLUSHES_MEAN) - FLUSHES_MEAN;
            square[i] = (float) BETA2 * square[i] + (float) (1 - BETA2) * slope * slope + FLOOR_OF_SQUARE;
        }
    }

    private static void descend(float[] values, float[] mean, float[] square, float rate, float epsilon) {
        for (int i = 0; i < values.length; i++) {
            values[i] -= rate * mean[i] / ((float) Math.sqrt(square[i]) + epsilon);
        }
    }
}
