package dev.tensormark.serve.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensormark.common.BadInputException;
import dev.tensormark.serve.input.InputPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import onnx.Onnx.ModelProto;
import onnx.Onnx.TensorProto.DataType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OnnxModelTest {
    @TempDir
    Path folder;

    private final ModelProto.Builder model = TestModels.matMul(0, "n", 3).toBuilder();

    @Test
    void refusesAFileCutAtAnyByte() throws IOException {
        byte[] whole = model.build().toByteArray();
        for (int length = 0; length < whole.length; length++) {
            Path file = Files.write(folder.resolve("cut.onnx"), Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> OnnxModel.read(file))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("truncated");
        }
    }

    @Test
    void recognisesAGitLfsPointer() throws IOException {
        Path file = Files.writeString(folder.resolve("m.onnx"), "version git-lfs/spec/v1\noid sha256:00\nsize 5\n");
        assertThatThrownBy(() -> OnnxModel.read(file)).hasMessageContaining("git lfs pull");
    }

    @Test
    void namesAMissingWeightsFile() {
        model.getGraphBuilder()
                .getInitializerBuilder(0)
                .addExternalDataBuilder()
                .setKey("location")
                .setValue("w.data");
        assertThatThrownBy(this::read).hasMessageContaining("w.data, which is missing");
    }

    @Test
    void externalWeightsMustBeWholeAndCountTowardsTheDigest() throws IOException {
        var weights = model.getGraphBuilder().getInitializerBuilder(0);
        weights.addExternalDataBuilder().setKey("location").setValue("w.data");
        weights.addExternalDataBuilder().setKey("length").setValue("4");
        Files.writeString(folder.resolve("w.data"), "abc");
        assertThatThrownBy(this::read).hasMessageContaining("w.data, which is truncated");

        Files.writeString(folder.resolve("w.data"), "abcd");
        String first = read().sha256();
        Files.writeString(folder.resolve("w.data"), "abce");
        assertThat(read().sha256()).isNotEqualTo(first);
    }

    @Test
    void doesNotCountWeightsAsInputs() throws IOException {
        model.getGraphBuilder().addInputBuilder().setName("w");
        assertThat(read().inputs()).extracting(Port::name).containsExactly("x");
    }

    @Test
    void refusesAnInputOfText() {
        model.getGraphBuilder()
                .getInputBuilder(0)
                .getTypeBuilder()
                .getTensorTypeBuilder()
                .setElemType(DataType.STRING_VALUE);
        assertThatThrownBy(() -> InputPlan.checkTypes(read().inputs())).hasMessageContaining("'x' is string");
    }

    @Test
    void noticesArithmeticThatIsNotFloat32() throws IOException {
        assertThat(read().ownPrecisions()).isEmpty();
        model.getGraphBuilder().addNodeBuilder().setOpType("DynamicQuantizeLSTM");
        model.getGraphBuilder().addInitializerBuilder().setDataType(DataType.FLOAT16_VALUE);
        assertThat(read().ownPrecisions()).containsExactly("f16", "quantized");
    }

    private ModelFile read() throws IOException {
        return OnnxModel.read(TestModels.write(folder, model.build()));
    }
}
