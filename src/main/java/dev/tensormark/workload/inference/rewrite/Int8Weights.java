package dev.tensormark.workload.inference.rewrite;

import dev.tensormark.workload.inference.model.Tensor;
import java.util.List;
import java.util.stream.IntStream;
import onnx.Onnx.TensorProto;
import onnx.Onnx.TensorProto.DataType;
import org.nd4j.shade.protobuf.ByteString;

/**
 * Matrices as signed bytes, stored input by output, with one scale for each output and no offset.
 *
 * @param scales of the shape of the values, less their inputs' axis
 */
record Int8Weights(TensorProto values, TensorProto scales) {
    /** An x86 processor without VNNI adds two products with inputs of up to 255 in 16 bits, and clips the sum. */
    private static final int LARGEST = Short.MAX_VALUE / (2 * 255);

    /**
     * Quantizes the matrices in a tensor's last two axes.
     *
     * @param outputFirst whether they are stored output by input
     * @param factor by which the product is multiplied
     */
    static Int8Weights of(String name, Tensor weights, boolean outputFirst, float factor) {
        List<Long> sizes = weights.shape().sizes();
        List<Long> leading = sizes.subList(0, sizes.size() - 2);
        int inputs = sizes.get(leading.size() + (outputFirst ? 1 : 0)).intValue();
        int outputs = sizes.get(leading.size() + (outputFirst ? 0 : 1)).intValue();
        byte[] values = new byte[weights.size()];
        TensorProto.Builder scales =
                tensor(name + "/scales", DataType.FLOAT, leading).addDims(outputs);
        for (int matrix = 0; matrix < values.length; matrix += inputs * outputs) {
            for (int output = 0; output < outputs; output++) {
                int first = matrix + (outputFirst ? output * inputs : output);
                int step = outputFirst ? 1 : outputs;
                double largest = IntStream.range(0, inputs)
                        .mapToDouble(i -> Math.abs(weights.get(first + i * step)))
                        .max()
                        .orElse(0);
                float scale = Math.max(Float.MIN_NORMAL, largest == 0 ? 1 : (float) (largest / LARGEST));
                for (int i = 0; i < inputs; i++) {
                    values[matrix + i * outputs + output] = (byte) Math.round(weights.get(first + i * step) / scale);
                }
                scales.addFloatData(factor * scale);
            }
        }
        return new Int8Weights(
                tensor(name, DataType.INT8, leading)
                        .addDims(inputs)
                        .addDims(outputs)
                        .setRawData(ByteString.copyFrom(values))
                        .build(),
                scales.build());
    }

    /** For an operator that must be told that there are none. */
    TensorProto offsets() {
        return tensor(values.getName() + "/offsets", DataType.INT8, scales.getDimsList())
                .setRawData(ByteString.copyFrom(new byte[scales.getFloatDataCount()]))
                .build();
    }

    private static TensorProto.Builder tensor(String name, DataType type, List<Long> sizes) {
        return TensorProto.newBuilder()
                .setName(name)
                .setDataType(type.getNumber())
                .addAllDims(sizes);
    }
}
