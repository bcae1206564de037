package dev.tensormark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.serve.graph.TestGraph;
import dev.tensormark.serve.graph.TestModels;
import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.NeedsOnnxRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import onnx.Onnx.AttributeProto;
import onnx.Onnx.ModelProto;
import onnx.Onnx.TypeProto;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each kind of output, from two small models to the exit status. */
@NeedsOnnxRuntime
class OutputVerdictsTest {
    private static final String TOLERANCE = "--tolerance 1%";

    @TempDir
    Path folder;

    /** The function is given false for the old model, and true for the new one. */
    private void write(Function<Boolean, TestGraph> model, String... outputs) throws IOException {
        model.apply(false).write(folder.resolve("old.onnx"), outputs);
        model.apply(true).write(folder.resolve("new.onnx"), outputs);
    }

    private void expect(int status, String options, String... texts) {
        expect(status, StringUtils.split(options), texts);
    }

    private void expect(int status, String[] options, String... texts) {
        ChildJvm.Exit exit = InProcess.tensormark(ArrayUtils.insert(
                0,
                options,
                "model",
                "compare",
                folder.resolve("old.onnx").toString(),
                folder.resolve("new.onnx").toString(),
                "--no-timing"));
        String all = StringUtils.normalizeSpace(exit.out() + exit.err());
        assertThat(exit.status()).as(all).isEqualTo(status);
        Stream.of(texts).forEach(text -> assertThat(all).contains(text));
    }

    private static TestGraph logits(long seed, int classes) {
        return new TestGraph("x:float32:1,16").normal("w", seed, 16, classes).nodes("m = MatMul(x w)");
    }

    /** The scores are constants, so that a test can choose its ties. */
    private static TestGraph ranking(int k, double... scores) {
        return new TestGraph("x:float32:1,1")
                .row("zero", 0)
                .row("s", scores)
                .longs("k", k)
                .nodes("z = Mul(x zero)", "m = Add(z s)", "v i = TopK(m k)");
    }

    /** Two pixels of two classes. In the new model, the second pixel's scores of 2 and {@code rival} change places. */
    private static TestGraph classMap(boolean changed, double rival) {
        return new TestGraph("x:float32:1,1")
                .row("zero", 0)
                .floats("s", new double[] {5, changed ? rival : 2, 1, changed ? 2 : rival}, 1, 2, 2)
                .nodes("z = Mul(x zero)", "m = Add(z s)", "map = ArgMax(m) axis=1 keepdims=0");
    }

    @Test
    void wrongLabelsBehindATopKFailBesideRightScores() throws IOException {
        write(
                changed -> logits(1, 100)
                        .longs("k", 5)
                        .longs(
                                "names",
                                LongStream.range(0, 100)
                                        .map(label -> 5000 + label + (changed ? 1 : 0))
                                        .toArray())
                        .nodes("scores i = TopK(m k)", "labels = Gather(names i)"),
                "scores:float32:1,5",
                "labels:int64:1,5");
        expect(
                1,
                TOLERANCE,
                "regressed outputs output=labels",
                "unchanged outputs output=scores",
                "'labels' has other labels");
        expect(3, "", "no limit says whether");
    }

    @ParameterizedTest
    @CsvSource({"0.899, 0", "0.8, 1"})
    void aSwapIsExcusedOnlyAmongTiedScores(double second, int status) throws IOException {
        write(
                changed -> (changed ? ranking(3, second, 0.9, 0.5, 0.1) : ranking(3, 0.9, second, 0.5, 0.1))
                        .longs("names", 7, 8, 9, 10)
                        .normal("all", 1, 4, 4)
                        .nodes("labels = Gather(names i)", "boxes = Gather(all i)"),
                "v:float32:1,3",
                "labels:int64:1,3",
                "boxes:float32:1,3,4");
        expect(
                status,
                TOLERANCE,
                "unchanged outputs output=v",
                (status == 0 ? "unchanged" : "regressed") + " outputs output=boxes");
    }

    @Test
    void tiedRowsMustMoveTogetherInAllOutputs() throws IOException {
        write(
                changed -> ranking(2, 0.9, 0.9, 0.1)
                        .longs("names", changed ? 8 : 7, changed ? 7 : 8, 9)
                        .normal("all", 1, 3, 4)
                        .nodes("labels = Gather(names i)", "boxes = Gather(all i)"),
                "labels:int64:1,2",
                "boxes:float32:1,2,4");
        expect(1, TOLERANCE);
    }

    @Test
    void aTieAtTheEndClearsAnIndexAndLeavesItsRowNotChecked() throws IOException {
        Function<Boolean, TestGraph> model = changed -> ranking(2, 0.9, changed ? 0.499 : 0.5, changed ? 0.5 : 0.499)
                .normal("all", 1, 3, 4)
                .nodes("boxes = Gather(all i)");
        write(model, "i:int64:1,2");
        expect(0, TOLERANCE);
        expect(1, "--tolerance 0.1%", "scores in the reference are 0.2% apart");
        write(model, "boxes:float32:1,2,4");
        expect(3, TOLERANCE, "rows that a tie");
    }

    @Test
    void anIndexThatComesTwiceIsNoSwap() throws IOException {
        write(
                changed -> ranking(2, 0.9, 0.9, 0.1)
                        .longs("factor", changed ? 0 : 1)
                        .nodes("at = Mul(i factor)"),
                "at:int64:1,2");
        expect(1, TOLERANCE);
    }

    @ParameterizedTest
    @CsvSource({"1.999, 0", "1.5, 1"})
    void anArgMaxAlongChannelsMayFlipOnlyAtATie(double rival, int status) throws IOException {
        write(changed -> classMap(changed, rival), "map:int64:1,2");
        expect(status, TOLERANCE);
    }

    @ParameterizedTest
    @CsvSource({"1.999, 3", "1.5, 1"})
    void aClassMapThatWasReshapedIsNotCheckedAtATie(double rival, int status) throws IOException {
        write(
                changed -> classMap(changed, rival).longs("twice", 1, 2).nodes("large = Tile(map twice)"),
                "large:int64:1,4");
        expect(status, TOLERANCE);
    }

    @Test
    void anotherClassDoesNotLiftTheToleranceBesideAScore() throws IOException {
        write(
                changed -> new TestGraph("x:float32:1,1")
                        .row("zero", 0)
                        .floats("rows", new double[] {300.5, changed ? 0 : 0.9, 7, 200.5, 0.8, changed ? 9 : 8}, 2, 3)
                        .nodes("z = Mul(x zero)", "y = Add(z rows)"),
                "y:float32:2,3");
        expect(1, TOLERANCE + " --score cosine --min-score 0.9");
    }

    @Test
    void boxesDoNotHideTheScoresBesideThem() throws IOException {
        write(
                changed -> logits(1, 400)
                        .longs("rows", 1, 100, 4)
                        .row("scale", 640, 640, 640, changed ? 0.5 : 1)
                        .nodes("s = Sigmoid(m)", "r = Reshape(s rows)", "found = Mul(r scale)"),
                "found:float32:1,100,4");
        expect(1, TOLERANCE, "off by 50% of its scale at [:, :, 3]", "comes from the file");
        expect(1, "--tolerance 20dB", "ratio of 6.0 dB");
    }

    @ParameterizedTest
    @ValueSource(doubles = {-Float.MAX_VALUE, Double.NEGATIVE_INFINITY, -1e9, -1e4})
    void aMaskHidesNothing(double masked) throws IOException {
        double[] mask = IntStream.range(0, 100)
                .mapToDouble(place -> place % 2 * masked)
                .map(value -> Double.isNaN(value) ? 0 : value)
                .toArray();
        write(changed -> logits(changed ? 2 : 1, 100).row("mask", mask).nodes("y = Add(m mask)"), "y:float32:1,100");
        expect(1, TOLERANCE);
        write(changed -> logits(1, 100).row("mask", mask).nodes("y = Add(m mask)"), "y:float32:1,100");
        expect(0, TOLERANCE);
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 0", "0.01, 1, 1", "1, 2, 1"})
    void mapsAreComparedByKeyAndValue(double factor, int key, int status) throws IOException {
        write(
                changed -> logits(1, 2)
                        .row("factor", changed ? factor : 1)
                        .nodes(
                                "s = Mul(m factor)",
                                "p = Softmax(s)",
                                "maps = ZipMap(p) classlabels_int64s=0," + (changed ? key : 1)),
                "maps");
        expect(status, TOLERANCE, "'maps'");
    }

    @Test
    void eachElementOfASequenceIsCompared() throws IOException {
        write(
                changed -> logits(1, 8)
                        .row("factor", changed ? 0.002 : 0.001)
                        .nodes("small = Mul(m factor)", "both = SequenceConstruct(m small)"),
                "both");
        expect(1, TOLERANCE, "'both' is off by 100%");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void stringsAreLabels() throws IOException {
        write(
                changed -> ranking(2, 0.9, 0.5, 0.1)
                        .strings("names", "cat", changed ? "Hund" : "dög", "fox")
                        .nodes("name = Gather(names i)"),
                "name");
        expect(1, TOLERANCE, "'Hund' for 'dög'");
        expect(0, "--score top1 --min-score 0.5", "scores 0.5");
        expect(0, new String[] {"--score", "f() { grep -ac \"<U4\" \"$2/name/000000.npy\"; }; f", "--min-score", "1"});
    }

    @Test
    void anEmptyOutputIsNotChecked() throws IOException {
        write(
                changed -> logits(changed ? 2 : 1, 8)
                        .row("far", 1000)
                        .nodes("over = Greater(m far)", "at = NonZero(over)"),
                "at:int64:2,?");
        expect(3, TOLERANCE, "'at' is empty");
    }

    @Test
    void aRandomOutputHasChangedOrNeedsAScore() throws IOException {
        Function<Boolean, TestGraph> model = random -> logits(1, 100)
                .row("little", 1e-6)
                .nodes(
                        "r = " + (random ? "RandomUniformLike" : "Identity") + "(m)",
                        "n = Mul(r little)",
                        "y = Add(m n)");
        write(model, "y:float32:1,100", "m:float32:1,100");
        expect(1, TOLERANCE, "'y' is random, and the reference's is not");
        expect(1, "--score top1 --min-score 0.9 --accept outputs");
        write(changed -> model.apply(true), "y:float32:1,100", "m:float32:1,100");
        expect(3, TOLERANCE, "'y' is random, so it was not checked", "unchanged outputs output=m");
        expect(3, TOLERANCE + " --suspects-only");
        expect(0, "--score top1 --min-score 0.9");
    }

    @Test
    void top1FindsTheClassAxisOrAsksForIt() throws IOException {
        Function<String, Function<Boolean, TestGraph>> model = shape -> changed -> new TestGraph("x:float32:" + shape)
                .floats("bias", new double[] {changed ? 100 : 0, 0, 0, 0}, 4, 1, 1)
                .nodes("y = Add(x bias)");
        write(model.apply("1,4,32,64"), "y:float32:1,4,32,64");
        expect(1, "--score top1 --min-score 0.9", "scores 0.2");
        write(model.apply("1,4,4,3"), "y:float32:1,4,4,3");
        expect(2, "--score top1 --min-score 0.9", "top1:axis=1 or");
        expect(1, "--score top1:axis=1 --min-score 0.9");
        expect(2, "--score top1:axis=4 --min-score 0.9", "needs an axis");
    }

    @Test
    void aScoreVouchesOnlyForTheOutputsThatItJudges() throws IOException {
        write(
                changed -> logits(1, 8).row("factor", changed ? 2 : 1).nodes("y = Mul(m factor)"),
                "m:float32:1,8",
                "y:float32:1,8");
        expect(3, "--score top1 --min-score 1", "inconclusive outputs output=y");
        expect(0, "--score cosine --min-score 0.9999");
    }

    @Test
    void onlyAPatternThatNamesTheOutputsAcceptsANewAnswerAndNoneABrokenOne() throws IOException {
        write(changed -> logits(changed ? 2 : 1, 8), "m:float32:1,8");
        expect(1, TOLERANCE + " --accept .*", "does not cover this");
        expect(0, TOLERANCE + " --accept \\boutputs$");
        write(
                changed -> logits(1, 8).row("factor", changed ? Double.NaN : 1).nodes("y = Mul(m factor)"),
                "y:float32:1,8");
        expect(1, "--accept outputs", "holds NaN");
        logits(1, 9).write(folder.resolve("new.onnx"), "m:float32:1,9");
        expect(1, "--accept outputs", "inputs or outputs changed");
    }

    /** The new model spoils the last token of each text. */
    @ParameterizedTest
    @CsvSource({
        "attention_mask, 0, 0",
        "attention_mask, 1, 1",
        "src_padding_mask, 1, 0",
        "keras_padding_mask, 0, 0",
        "mask, 0, 1"
    })
    void paddingThatAMaskHidesIsNoPartOfTheAnswer(String name, int last, int status) throws IOException {
        write(
                changed -> new TestGraph("x:float32:1,3,8", name + ":int64:1,3")
                        .floats("factor", new double[] {1, 1, changed ? -9 : 1}, 3, 1)
                        .nodes("y = Mul(x factor)"),
                "y:float32:1,3,8");
        int kept = name.startsWith("src") ? 0 : 1;
        Files.write(folder.resolve("mask.npy"), TestModels.npyOfLongs("1, 3", kept, kept, last));
        String inputs = "inputs=" + name + "=" + folder.resolve("mask.npy");
        expect(status, new String[] {"--tolerance", "1%", "-p", inputs});
        expect(status, new String[] {"--score", "cosine:axis=2", "--min-score", "0.99", "-p", inputs});
    }

    @Test
    void anEmptyOptionalOutputIsNotChecked() throws IOException {
        write(changed -> logits(1, 8).nodes("maybe = Optional(m)"), "m:float32:1,8", "maybe");
        for (String name : List.of("old.onnx", "new.onnx")) {
            ModelProto.Builder model = ModelProto.parseFrom(Files.readAllBytes(folder.resolve(name))).toBuilder();
            TypeProto tensor = model.getGraph().getOutput(0).getType();
            model.getGraphBuilder()
                    .getOutputBuilder(1)
                    .getTypeBuilder()
                    .getOptionalTypeBuilder()
                    .setElemType(tensor);
            model.getGraphBuilder()
                    .getNodeBuilder(1)
                    .clearInput()
                    .addAttributeBuilder()
                    .setName("type")
                    .setType(AttributeProto.AttributeType.TYPE_PROTO)
                    .setTp(tensor);
            Files.write(folder.resolve(name), model.build().toByteArray());
        }
        expect(3, TOLERANCE, "'maybe' has a type that cannot be read", "1 output was not checked");
    }

    @Test
    void anEmbeddingAsWideAsTheTextIsLongIsNoPadding() throws IOException {
        write(
                changed -> new TestGraph("x:float32:1,3", "attention_mask:int64:1,3")
                        .row("factor", 1, 1, changed ? 0 : 1)
                        .nodes("y = Mul(x factor)"),
                "y:float32:1,width");
        Path mask = Files.write(folder.resolve("mask.npy"), TestModels.npyOfLongs("1, 3", 1, 1, 0));
        expect(1, new String[] {"--tolerance", "1%", "-p", "inputs=attention_mask=" + mask});
    }

    @Test
    void cosineIsTheLeastOverTheRows() throws IOException {
        write(
                changed -> new TestGraph("x:float32:2,2")
                        .floats("factor", new double[] {1, 1, 1, changed ? 0 : 1}, 2, 2)
                        .nodes("y = Mul(x factor)"),
                "y:float32:2,2");
        String inputs = "inputs=x=" + TestModels.npy(folder.resolve("x.npy"), "2, 2", 1, 2, 3, 4);
        expect(1, new String[] {"--score", "cosine", "--min-score", "0.61", "-p", inputs}, "scores 0.6 on your input");
    }

    @Test
    void int8IsNotWrittenOnGeneratedInputAlone() throws IOException {
        Path out = folder.resolve("out.onnx");
        String[] command = {
            "model",
            "optimize",
            logits(1, 64).write(folder.resolve("m.onnx"), "m:float32:1,64").toString(),
            out.toString(),
            "--precision",
            "int8",
            "--no-timing"
        };
        ChildJvm.Exit onNoise = InProcess.tensormark(command);
        assertThat(onNoise.status()).as(onNoise.err()).isEqualTo(3);
        assertThat(onNoise.err()).contains("--allow-generated-input", "Nothing was written");
        assertThat(out).doesNotExist();

        assertThat(InProcess.tensormark(ArrayUtils.add(command, "--allow-generated-input"))
                        .status())
                .isZero();
        Files.delete(out);
        Path samples = TestModels.npy(
                folder.resolve("x.npy"), "4, 16", new Random(1).doubles(64).toArray());
        assertThat(InProcess.tensormark(ArrayUtils.addAll(command, "-p", "inputs=x=each:" + samples))
                        .status())
                .isZero();
        assertThat(out).exists();
    }
}
