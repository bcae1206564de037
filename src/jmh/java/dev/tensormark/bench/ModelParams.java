package dev.tensormark.bench;

import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The parameters of a model on an engine. All are strings, so that a wrong value gets our message and not a parser's. */
@State(Scope.Benchmark)
public abstract class ModelParams {
    @Param("onnxruntime")
    String engine;

    @Param("cpu")
    String device;

    @Param("14")
    String batch;

    @Param("63x257")
    String shape;

    @Param("auto")
    String threads;

    @Param("f32")
    String precision;

    @Param("static")
    String shapes;

    @Param("metricgan")
    String model;

    @Param("auto")
    String inputs;

    @Param("auto")
    String reference;

    @Param("auto")
    String options;

    @Param("auto")
    String score;
}
