package dev.tensormark.workload.array;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Shape;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.common.Values;
import dev.tensormark.workload.Nd4jBackend;
import dev.tensormark.workload.cuda.Cuda;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parameters of one array case, read and checked. */
record ArrayCase(Place src, Place dst, Shape shape, int batch, Library library) {
    private static final int MAX_BATCH = 1_000_000;

    enum Place {
        CPU,
        CUDA;

        @Override
        public String toString() {
            return Values.fold(name());
        }
    }

    enum Library {
        TENSORMARK,
        ND4J;

        @Override
        public String toString() {
            return Values.fold(name());
        }
    }

    static ArrayCase parse(Map<String, String> params) {
        ArrayCase parsed = new ArrayCase(
                Values.choice("src", requireNonNull(params.get("src")), Place.class),
                Values.choice("dst", requireNonNull(params.get("dst")), Place.class),
                Shape.parse(requireNonNull(params.get("shape"))),
                Values.wholeNumber("batch", requireNonNull(params.get("batch")), 1, MAX_BATCH),
                Values.choice("library", params.getOrDefault("library", "tensormark"), Library.class));
        Stacker.bytesOf(parsed.stacked());
        return parsed;
    }

    Map<String, String> toParams() {
        return Map.of(
                "src", src.toString(),
                "dst", dst.toString(),
                "shape", shape.toString(),
                "batch", String.valueOf(batch),
                "library", library.toString());
    }

    Shape stacked() {
        return shape.batched(batch);
    }

    boolean usesDevice() {
        return src == Place.CUDA || dst == Place.CUDA;
    }

    /** Why the case cannot run here, or null. */
    @Nullable
    String obstacle() {
        if (library == Library.ND4J) {
            return usesDevice() ? "The ND4J in this jar is its CPU build." : Nd4jBackend.obstacle();
        }
        return usesDevice() ? UnavailableException.reasonFrom(Cuda::deviceName) : null;
    }
}
