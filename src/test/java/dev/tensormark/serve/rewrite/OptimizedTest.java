package dev.tensormark.serve.rewrite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.tensormark.common.Shape;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.serve.graph.ElementType;
import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.graph.OnnxGraph;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.graph.TestModels;
import dev.tensormark.serve.input.Fill;
import dev.tensormark.testing.NeedsOnnxRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import onnx.Onnx.AttributeProto;
import onnx.Onnx.GraphProto;
import onnx.Onnx.ModelProto;
import onnx.Onnx.TensorProto;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@NeedsOnnxRuntime
class OptimizedTest {
    private static final int WIDTH = 6;

    @TempDir
    Path folder;

    private final OnnxGraph graph = new OnnxGraph();
    private final Random random = new Random(1);

    @ParameterizedTest
    @CsvSource({"0,0,17", "0,1,17", "1,0,17", "1,1,9"})
    void aGemmKeepsItsMeaning(int transA, int transB, int opset) throws IOException {
        graph.node(
                "Gemm",
                Map.of("transA", transA, "transB", transB, "alpha", 0.5f, "beta", 3f),
                "x",
                weights("w", WIDTH, WIDTH),
                weights("c", WIDTH));
        ModelProto.Builder model = model().toBuilder();
        model.getOpsetImportBuilder(0).setVersion(opset);

        assertCloseAsInt8(model.build());
    }

    @Test
    void weightsThatTheGraphComputesAreQuantizedAndTheirSourcesDropped() throws IOException {
        graph.node("MatMul", Map.of(), "x", graph.node("Transpose", Map.of(), weights("w", WIDTH, WIDTH)));

        assertThat(assertCloseAsInt8(model()).getGraph().getInitializerList())
                .noneMatch(weights -> weights.getName().equals("w"));
    }

    @Test
    void noTwoProductsOverflowSixteenBitsOnAnyProcessor() throws IOException {
        graph.node("MatMul", Map.of(), "x", weights("w", WIDTH, WIDTH));

        byte[] values = assertCloseAsInt8(model()).getGraph().getInitializerList().stream()
                .filter(tensor -> tensor.getDataType() == TensorProto.DataType.INT8_VALUE && tensor.getDimsCount() == 2)
                .findFirst()
                .orElseThrow()
                .getRawData()
                .toByteArray();

        assertThat(IntStream.range(0, values.length)
                        .map(i -> Math.abs(values[i]))
                        .max())
                .hasValue(64);
    }

    @Test
    void aBranchIsQuantizedWithWeightsFromOutsideIt() throws IOException {
        weights("w", WIDTH, WIDTH);
        graph.node("If", Map.of(), graph.node("Cast", Map.of("to", 9), graph.floats("yes", new float[] {1})));
        ModelProto.Builder model = model().toBuilder();
        for (String branch : List.of("then_branch", "else_branch")) {
            GraphProto.Builder body = model.getGraphBuilder()
                    .getNodeBuilder(1)
                    .addAttributeBuilder()
                    .setName(branch)
                    .setType(AttributeProto.AttributeType.GRAPH)
                    .getGBuilder()
                    .setName(branch);
            body.addNodeBuilder()
                    .setOpType("MatMul")
                    .addInput("x")
                    .addInput("w")
                    .addOutput(branch);
            body.addOutputBuilder().setName(branch);
        }

        assertThat(assertCloseAsInt8(model.build()).toString())
                .contains("MatMulInteger")
                .doesNotContain("\"MatMul\"");
    }

    @Test
    void weightsLeaveTheInputsAndTheirOwnFile() throws IOException {
        graph.node("Mul", Map.of(), "x", weights("w", WIDTH));
        ModelProto.Builder model = model().toBuilder();
        TensorProto.Builder weights = model.getGraphBuilder().getInitializerBuilder(0);
        Files.write(folder.resolve("w.bin"), weights.getRawData().toByteArray());
        weights.clearRawData()
                .setDataLocation(TensorProto.DataLocation.EXTERNAL)
                .addExternalDataBuilder()
                .setKey("location")
                .setValue("w.bin");
        model.getGraphBuilder()
                .addInputBuilder()
                .setName("w")
                .getTypeBuilder()
                .getTensorTypeBuilder()
                .setElemType(1);
        ModelFile original = ModelFile.read(TestModels.write(folder, model.build()));

        ModelFile optimized = ModelFile.read(Optimized.of(original, false).toTemporaryFile());

        assertThat(original.weightsAsInputs()).isEqualTo(1);
        assertThat(optimized.weightsAsInputs()).isZero();
        assertThat(optimized.weightFiles()).isEmpty();
        assertThat(run(optimized.file())).isEqualTo(run(original.file()));
        assertThat(optimized.bytes()).isLessThanOrEqualTo(original.bytes());
        assertThatThrownBy(() -> Optimized.of(original, true))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("nothing to quantize");
    }

    @Test
    void aWeightUnderSeveralNamesIsStoredOnce() throws IOException {
        weights("w", WIDTH, WIDTH);
        String first = graph.node("MatMul", Map.of(), "x", graph.node("Identity", Map.of(), "w"));
        graph.node("Add", Map.of(), first, graph.node("MatMul", Map.of(), "x", graph.node("Identity", Map.of(), "w")));

        assertThat(assertCloseAsInt8(model()).getGraph().getInitializerList())
                .filteredOn(one -> one.getDimsCount() == 2)
                .hasSize(1);
    }

    @Test
    void aStackOfMatricesIsQuantized() throws IOException {
        graph.node(
                "ReduceMean",
                Map.of("axes", List.of(0), "keepdims", 0),
                graph.node("MatMul", Map.of(), "x", weights("w", 3, WIDTH, WIDTH)));

        assertCloseAsInt8(withZeros(model()));
    }

    @Test
    void anAttributeOfZeroIsStillWritten() throws IOException {
        graph.node("Softmax", Map.of("axis", 0), "x");
        ModelProto model = withZeros(model());

        ModelProto optimized = Optimized.of(ModelFile.read(TestModels.write(folder, model)), false)
                .model();

        assertThat(optimized.getGraph().getNode(0).getAttribute(0).toByteArray())
                .containsSequence(0x18, 0);
    }

    @Test
    void whatStaysInFloatHasItsTrueReason() throws IOException {
        graph.node("Add", Map.of(), graph.node("MatMul", Map.of(), "x", weights("w", WIDTH, WIDTH)), "w");
        ModelFile tied = ModelFile.read(TestModels.write(folder, model()));

        assertThatThrownBy(() -> Optimized.of(tied, true)).hasMessageContaining("also needed in float");
        assertThatThrownBy(() ->
                        Optimized.of(tied, new Optimized.Choices(true, false, Pattern.compile("MatMul"), List.of())))
                .hasMessageContaining("--keep-float names it");
    }

    @Test
    void anOptionalInputStaysAndAListedWeightIsNamed() throws IOException {
        graph.node(
                "Mul", Map.of(), graph.node("MatMul", Map.of(), "x", weights("w", WIDTH, WIDTH)), weights("gain", 1));
        ModelProto.Builder model = model().toBuilder();
        List.of("w", "gain")
                .forEach(name -> model.getGraphBuilder()
                        .addInputBuilder()
                        .setName(name)
                        .getTypeBuilder()
                        .getTensorTypeBuilder()
                        .setElemType(1));

        Optimized optimized = Optimized.of(ModelFile.read(TestModels.write(folder, model.build())), true);

        assertThat(optimized.unlisted()).containsExactly("w");
        assertThat(optimized.model().getGraph().getInputList())
                .extracting(input -> input.getName())
                .containsExactly("x", "gain");
    }

    private static ModelProto withZeros(ModelProto model) {
        ModelProto.Builder copy = model.toBuilder();
        Graphs.keepZeros(copy.getGraphBuilder().getNodeBuilderList());
        return copy.build();
    }

    private ModelProto assertCloseAsInt8(ModelProto model) throws IOException {
        Path original = TestModels.write(folder, model);
        Optimized quantized = Optimized.of(ModelFile.read(original), true);
        assertThat(run(quantized.toTemporaryFile()))
                .isNotEqualTo(run(original))
                .containsExactly(run(original), within(0.1));
        assertThat(run(Optimized.of(ModelFile.read(original), new Optimized.Choices(true, true, null, List.of()))
                        .toTemporaryFile()))
                .containsExactly(run(original), within(0.1));
        assertThat(Optimized.isIn(quantized.toTemporaryFile(), ModelFile.read(original)))
                .isTrue();
        return quantized.model();
    }

    private static double[] run(Path model) {
        Tensor output = TestModels.run(
                model,
                new Fill.Normal()
                        .make(ElementType.FLOAT32, Shape.of(WIDTH, WIDTH), 1, false)
                        .get(0));
        return IntStream.range(0, output.size()).mapToDouble(output::get).toArray();
    }

    private ModelProto model() {
        return TestModels.model(graph, List.of(TestModels.port("x:float32:6,6")), TestModels.port("y:float32:6,6"));
    }

    private String weights(String name, long... shape) {
        float[] values = new float[(int) Shape.of(shape).elements()];
        IntStream.range(0, values.length).forEach(i -> values[i] = random.nextFloat(-1, 1));
        return graph.floats(name, values, shape);
    }
}
