package dev.tensormark.serve.rewrite;

import dev.tensormark.serve.graph.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import onnx.Onnx.TensorProto;
import onnx.Onnx.TensorProto.DataType;
import org.nd4j.shade.protobuf.ByteString;

/**
 * Matrices as bytes, stored input by output, with one scale for each output. Signed ones have no offset, and unsigned ones 128.
 *
 * @param scales of the shape of the values, less their inputs' axis
 */
record Int8Weights(TensorProto values, TensorProto scales) {
    /** An x86 processor without VNNI adds two products with inputs of up to 255 in 16 bits, and clips the sum. */
    private static final int LARGEST = Short.MAX_VALUE / (2 * 255);

    private static final int MIDDLE = 128;

    /**
     * Quantizes the matrices in a tensor's last two axes.
     *
     * @param outputFirst whether they are stored output by input
     * @param factor by which the product is multiplied
     * @param broadcast whether the scales keep the inputs' axis at size 1, as a stack of products needs
     * @param unsigned whether to use all 8 bits, which every processor adds exactly, but more slowly
     */
    static Int8Weights of(Tensor weights, boolean outputFirst, float factor, boolean broadcast, boolean unsigned) {
        List<Long> sizes = weights.shape().sizes();
        List<Long> leading = sizes.subList(0, sizes.size() - 2);
        int inputs = sizes.get(leading.size() + (outputFirst ? 1 : 0)).intValue();
        int outputs = sizes.get(leading.size() + (outputFirst ? 0 : 1)).intValue();
        byte[] values = new byte[weights.size()];
        TensorProto.Builder scales = tensor("", DataType.FLOAT, leading)
                .addAllDims(broadcast ? List.of(1L) : List.of())
                .addDims(outputs);
        for (int matrix = 0; matrix < values.length; matrix += inputs * outputs) {
            for (int output = 0; output < outputs; output++) {
                int first = matrix + (outputFirst ? output * inputs : output);
                int step = outputFirst ? 1 : outputs;
                double largest = IntStream.range(0, inputs)
                        .mapToDouble(i -> Math.abs(weights.get(first + i * step)))
                        .max()
                        .orElse(0);
                float scale = Math.max(
                        Float.MIN_NORMAL, largest == 0 ? 1 : (float) (largest / (unsigned ? MIDDLE - 1 : LARGEST)));
                for (int i = 0; i < inputs; i++) {
                    values[matrix + i * outputs + output] =
                            (byte) (Math.round(weights.get(first + i * step) / scale) + (unsigned ? MIDDLE : 0));
                }
                scales.addFloatData(factor * scale);
            }
        }
        return new Int8Weights(
                tensor("", unsigned ? DataType.UINT8 : DataType.INT8, leading)
                        .addDims(inputs)
                        .addDims(outputs)
                        .setRawData(ByteString.copyFrom(values))
                        .build(),
                scales.build());
    }

    /** Until then they have no names, and equal weights are equal. */
    Int8Weights named(String name) {
        return new Int8Weights(
                values.toBuilder().setName(name).build(),
                scales.toBuilder().setName(name + "/scales").build());
    }

    boolean isUnsigned() {
        return values.getDataType() == DataType.UINT8_VALUE;
    }

    /** One for each scale, as an LSTM takes them. */
    TensorProto offsets() {
        return offsets("/offsets", scales.getDimsList(), scales.getFloatDataCount());
    }

    /** One for all. */
    TensorProto offset() {
        return offsets("/offset", List.of(), 1);
    }

    private TensorProto offsets(String suffix, List<Long> sizes, int count) {
        byte[] offsets = new byte[count];
        Arrays.fill(offsets, (byte) (isUnsigned() ? MIDDLE : 0));
        return tensor(values.getName() + suffix, isUnsigned() ? DataType.UINT8 : DataType.INT8, sizes)
                .setRawData(ByteString.copyFrom(offsets))
                .build();
    }

    private static TensorProto.Builder tensor(String name, DataType type, List<Long> sizes) {
        return TensorProto.newBuilder()
                .setName(name)
                .setDataType(type.getNumber())
                .addAllDims(sizes);
    }
}
