package dev.tensormark.serve.graph;

import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.platform.Fp16Conversions;
import dev.tensormark.common.Values;
import java.nio.ByteBuffer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import onnx.Onnx.TensorProto.DataType;
import org.jspecify.annotations.Nullable;

/** The types of value that both engines' Java sides can take, and what each library calls them. */
public enum ElementType {
    FLOAT32(DataType.FLOAT, OnnxJavaType.FLOAT, 4, "f32", "f4"),
    FLOAT64(DataType.DOUBLE, OnnxJavaType.DOUBLE, 5, "f64", "f8"),
    FLOAT16(DataType.FLOAT16, OnnxJavaType.FLOAT16, 3, "f16", "f2"),
    BFLOAT16(DataType.BFLOAT16, OnnxJavaType.BFLOAT16, 2, "bf16", "V2"),
    INT8(DataType.INT8, OnnxJavaType.INT8, 7, "i8", "i1"),
    INT16(DataType.INT16, OnnxJavaType.INT16, 8, "i16", "i2"),
    INT32(DataType.INT32, OnnxJavaType.INT32, 9, "i32", "i4"),
    INT64(DataType.INT64, OnnxJavaType.INT64, 10, "i64", "i8"),
    UINT8(DataType.UINT8, OnnxJavaType.UINT8, 16, "u8", "u1"),
    BOOL(DataType.BOOL, OnnxJavaType.BOOL, 1, "boolean", "b1");

    final DataType onnx;
    public final OnnxJavaType onnxRuntime;

    /** {@code ov_element_type_e}, as numbered since 2025.1. */
    public final int openVino;

    final String inIr;
    public final String inNpy;

    ElementType(DataType onnx, OnnxJavaType onnxRuntime, int openVino, String inIr, String inNpy) {
        this.onnx = onnx;
        this.onnxRuntime = onnxRuntime;
        this.openVino = openVino;
        this.inIr = inIr;
        this.inNpy = inNpy;
    }

    public static @Nullable ElementType find(Predicate<ElementType> test) {
        return Stream.of(values()).filter(test).findFirst().orElse(null);
    }

    public int bytes() {
        return onnxRuntime.size;
    }

    public boolean isFloating() {
        return compareTo(BFLOAT16) <= 0;
    }

    /** Whether the value can be stored, exactly unless the type is a floating one. */
    public boolean holds(double value) {
        return switch (this) {
            case FLOAT64 -> Double.isFinite(value);
            case FLOAT32, BFLOAT16 -> Float.isFinite((float) value);
            case FLOAT16 -> Math.abs(value) <= 65_504;
            case INT8 -> value == (byte) value;
            case INT16 -> value == (short) value;
            case INT32 -> value == (int) value;
            case INT64 -> value == Math.rint(value) && Math.abs(value) < 0x1p53;
            case UINT8 -> value == ((int) value & 0xff);
            case BOOL -> value == 0 || value == 1;
        };
    }

    double get(ByteBuffer memory, int index) {
        int at = index * bytes();
        return switch (this) {
            case FLOAT32 -> memory.getFloat(at);
            case FLOAT64 -> memory.getDouble(at);
            case FLOAT16 -> Fp16Conversions.fp16ToFloat(memory.getShort(at));
            case BFLOAT16 -> Fp16Conversions.bf16ToFloat(memory.getShort(at));
            case INT8 -> memory.get(at);
            case INT16 -> memory.getShort(at);
            case INT32 -> memory.getInt(at);
            case INT64 -> (double) memory.getLong(at);
            case UINT8, BOOL -> Byte.toUnsignedInt(memory.get(at));
        };
    }

    void put(ByteBuffer memory, int index, double value) {
        int at = index * bytes();
        switch (this) {
            case FLOAT32 -> memory.putFloat(at, (float) value);
            case FLOAT64 -> memory.putDouble(at, value);
            case FLOAT16 -> memory.putShort(at, Fp16Conversions.floatToFp16((float) value));
            case BFLOAT16 -> memory.putShort(at, Fp16Conversions.floatToBf16((float) value));
            case INT8, UINT8, BOOL -> memory.put(at, (byte) (int) value);
            case INT16 -> memory.putShort(at, (short) value);
            case INT32 -> memory.putInt(at, (int) value);
            case INT64 -> memory.putLong(at, (long) value);
        }
    }

    @Override
    public String toString() {
        return Values.fold(name());
    }
}
