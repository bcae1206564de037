package dev.tensormark.workload.inference;

import static dev.tensormark.serve.graph.TestModels.port;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensormark.serve.graph.ModelFile;
import dev.tensormark.serve.graph.OnnxGraph;
import dev.tensormark.serve.graph.Port;
import dev.tensormark.serve.graph.TestModels;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.NeedsOnnxRuntime;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Users' models on the real engines, through the command line. */
@NeedsOnnxRuntime
class AnyModelTest {
    private static final String IR = """
            <net name="test" version="11"><layers>
              <layer id="0" name="x" type="Parameter" version="opset1"><data shape="?,4" element_type="f32"/>
                <output><port id="0" precision="FP32" names="x"><dim>-1</dim><dim>4</dim></port></output></layer>
              <layer id="1" name="root" type="Sqrt" version="opset1">
                <input><port id="0" precision="FP32"><dim>-1</dim><dim>4</dim></port></input>
                <output><port id="1" precision="FP32" names="y"><dim>-1</dim><dim>4</dim></port></output></layer>
              <layer id="2" name="y" type="Result" version="opset1">
                <input><port id="0" precision="FP32"><dim>-1</dim><dim>4</dim></port></input></layer>
            </layers><edges>
              <edge from-layer="0" from-port="0" to-layer="1" to-port="0"/><edge from-layer="1" from-port="1" to-layer="2" to-port="0"/>
            </edges></net>
            """;

    @TempDir
    Path folder;

    @Test
    @Tag("slow")
    void inspectFindsIdsSizesAndACommandLine() throws Exception {
        OnnxGraph graph = new OnnxGraph();
        String ids = graph.node("Cast", Map.of("to", 7), "ids");
        graph.node("Gather", Map.of(), graph.floats("table", new float[10], 5, 2), ids);
        assertThat(inspect(graph, List.of(port("ids:int32:batch,sequence")), port("y:float32:batch,sequence,2")))
                .contains("ONNX, opset 17", "0 to 4", "-p 'model=a model.onnx' -p inputs=sequence=128")
                .containsPattern("onnxruntime +runs\\R+openvino +runs\\R");
    }

    @Test
    void anOutputsSizeMayFollowTheData() throws Exception {
        OnnxGraph graph = new OnnxGraph();
        graph.node("NonZero", Map.of(), graph.node("And", Map.of(), "a", "b"));
        assertThat(inspect(graph, List.of(port("a:bool:?,9"), port("b:bool:?,9")), port("y:int64:2,?")))
                .containsPattern("onnxruntime +runs\\R+openvino +runs\\R");
    }

    @Test
    void halfPrecisionAndScalarsPass() throws Exception {
        OnnxGraph graph = new OnnxGraph();
        graph.node("Mul", Map.of(), "x", "gain");
        assertThat(inspect(graph, List.of(port("gain:float16:"), port("x:float16:n,3")), port("y:float16:n,3")))
                .containsPattern("onnxruntime +runs\\R+openvino +runs\\R");
    }

    @Test
    @Tag("slow")
    void anIrFileRunsOnOpenVinoAloneAndItsNanIsFlagged() throws Exception {
        ChildJvm.needOpenVino();
        Files.writeString(folder.resolve("root.xml"), IR);
        ChildJvm.Exit exit = new ChildJvm(folder)
                .tensormark(
                        "run",
                        "--tables",
                        "infer$",
                        "--profile",
                        "smoke",
                        "-p",
                        "model=root.xml",
                        "-p",
                        "batch=3",
                        "-p",
                        "precision=f32");
        assertThat(exit.status()).as(exit.err()).isZero();
        assertThat(exit.out())
                .containsPattern("openvino +cpu +f32 +3 +4 .* NaN")
                .contains("cannot read OpenVINO's IR", "not cross-checked", "CPU ms/camera");
    }

    @Test
    void aFixedBatchIsFollowedOnJmhsOwnCommandLineToo() throws Exception {
        TestModels.write(folder, TestModels.matMul(1, "", 4));
        ChildJvm.Exit exit = new ChildJvm(folder)
                .tensormark("infer$", "-p", "model=a model.onnx", "-f", "1", "-wi", "0", "-i", "1", "-r", "10ms");
        assertThat(exit.out()).as(exit.err()).contains("batch = 1,", "shape = 4,");
    }

    @Test
    void refusesADamagedIrFile() {
        for (String text : List.of(IR.substring(0, 300), "<project/>", "<!DOCTYPE net []>" + IR)) {
            assertThatThrownBy(() -> ModelFile.read(Files.writeString(folder.resolve("m.xml"), text)))
                    .hasMessageContaining("not an OpenVINO IR file");
        }
    }

    @Test
    void theCheckRaisesNoAlarmOverValidModels() throws Exception {
        ChildJvm.needOpenVino();
        ChildJvm jvm = new ChildJvm(folder);

        ChildJvm.Exit exit = jvm.finish(jvm.start(AwkwardModels.class));

        assertThat(exit.status()).as(exit.err()).isZero();
        for (String engine : List.of("onnxruntime", "openvino")) {
            Stream.of("near zero", "tied", "echo", "first step", "unused", "linked")
                    .forEach(name -> assertThat(exit.out()).contains(name + " on " + engine + ": agrees"));
            assertThat(exit.out())
                    .contains("random on " + engine + ": unchecked The output 'y' is random and was not checked.");
        }
        assertThat(exit.out())
                .contains(
                        "optional on onnxruntime: agrees",
                        "zero on onnxruntime: The model's batch axis is written as 0")
                .doesNotContain("differs ", "NaN");
    }

    private String inspect(OnnxGraph graph, List<Port> inputs, Port output) throws Exception {
        ChildJvm.needOpenVino();
        TestModels.write(folder, TestModels.model(graph, inputs, output));
        return new ChildJvm(folder)
                .tensormark("model", "inspect", "a model.onnx")
                .out();
    }
}
