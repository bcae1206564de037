package dev.tensormark.workload.training;

import dev.tensormark.workload.training.layer.NativeFloats;
import java.util.List;
import java.util.stream.IntStream;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.BatchNormalization;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.DropoutLayer;
import org.deeplearning4j.nn.conf.layers.LSTM;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.conf.layers.RnnOutputLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.nn.weights.WeightInit;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.NDArrayIndex;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/** The same two architectures on the same batches, trained with DL4J's {@code fit}. Its random numbers are its own. */
record Dl4jTraining(Task task, List<DataSet> batches) {
    static Dl4jTraining of(Task task, Examples examples, int batchRows) {
        int count = examples.count();
        INDArray inputs = task == Task.RNN
                ? byTimeLast(examples.inputs(), count)
                : examples.inputs().array().reshape(count, -1);
        INDArray targets = task == Task.RNN ? byTimeLast(examples.targets(), count) : oneHot(examples);
        return new Dl4jTraining(
                task,
                IntStream.range(0, examples.batches(batchRows))
                        .mapToObj(batch -> {
                            int first = batch * batchRows;
                            int end = first + examples.rowsIn(batch, batchRows);
                            return new DataSet(
                                    inputs.get(NDArrayIndex.interval(first, end))
                                            .dup(),
                                    targets.get(NDArrayIndex.interval(first, end))
                                            .dup());
                        })
                        .toList());
    }

    /** Trains a new network, and returns its last loss. */
    float fit(long seed, int epochs) {
        MultiLayerNetwork network = newNetwork(seed);
        try {
            float loss = Float.NaN;
            for (int epoch = 0; epoch < epochs; epoch++) {
                for (int batch = 0; batch < batches.size(); batch++) {
                    network.fit(batches.get(batch));
                    loss = Trainer.finite((float) network.score(), epoch, batch);
                }
            }
            return loss;
        } finally {
            network.close();
        }
    }

    Dl4jTraining firstBatchOnly() {
        return new Dl4jTraining(task, batches.subList(0, 1));
    }

    MultiLayerNetwork newNetwork(long seed) {
        NeuralNetConfiguration.ListBuilder layers = new NeuralNetConfiguration.Builder()
                .seed(seed)
                .weightInit(WeightInit.UNIFORM)
                .activation(Activation.IDENTITY)
                .updater(new org.nd4j.linalg.learning.config.Adam(Model.LEARNING_RATE))
                .list();
        if (task == Task.RNN) {
            layers.layer(new LSTM.Builder()
                            .nIn(RnnModel.INPUTS)
                            .nOut(RnnModel.UNITS)
                            .activation(Activation.TANH)
                            .build())
                    .layer(new RnnOutputLayer.Builder(LossFunction.MSE)
                            .nIn(RnnModel.UNITS)
                            .nOut(RnnModel.OUTPUTS)
                            .activation(Activation.IDENTITY)
                            .build());
        } else {
            int units = MnistModel.UNITS;
            layers.layer(new DenseLayer.Builder()
                            .nIn(Images.PIXELS)
                            .nOut(units)
                            .activation(Activation.TANH)
                            .build())
                    .layer(new BatchNormalization.Builder()
                            .nIn(units)
                            .nOut(units)
                            .build())
                    // DL4J takes the share that is kept.
                    .layer(new DropoutLayer.Builder(1 - MnistModel.DROPPED).build())
                    .layer(new OutputLayer.Builder(LossFunction.MCXENT)
                            .nIn(units)
                            .nOut(Images.CLASSES)
                            .activation(Activation.SOFTMAX)
                            .build());
        }
        MultiLayerNetwork network = new MultiLayerNetwork(layers.build());
        network.init();
        return network;
    }

    private static INDArray byTimeLast(NativeFloats sequences, int count) {
        return sequences.array().reshape(count, RnnModel.LENGTH, -1).permute(0, 2, 1);
    }

    private static INDArray oneHot(Examples examples) {
        float[] labels = new float[examples.count()];
        examples.targets().read(0, labels, labels.length);
        float[] flags = new float[labels.length * Images.CLASSES];
        for (int row = 0; row < labels.length; row++) {
            flags[row * Images.CLASSES + (int) labels[row]] = 1;
        }
        return Nd4j.createFromArray(flags).reshape(labels.length, Images.CLASSES);
    }
}
