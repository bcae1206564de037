package dev.tensormark.workload;

import dev.tensormark.common.UnavailableException;
import dev.tensormark.serve.machine.NativeCode;
import java.nio.FloatBuffer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.Loader;
import org.jspecify.annotations.Nullable;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** ND4J's native CPU library, which a jar holds only for the platform that it was built on. */
public final class Nd4jBackend {
    private Nd4jBackend() {}

    /** Why ND4J cannot run here, or null. Does not load it, which takes seconds. */
    public static @Nullable String obstacle() {
        String platform = Loader.Detector.getPlatform();
        String library =
                "org/nd4j/linalg/cpu/nativecpu/bindings/" + platform + "/" + System.mapLibraryName("jnind4jcpu");
        return Nd4jBackend.class.getClassLoader().getResource(library) != null
                ? null
                : "This jar has no ND4J library for " + platform + ". Build it on this machine, if ND4J supports it.";
    }

    /** Throws {@link UnavailableException} if ND4J cannot run here. */
    public static void start() {
        UnavailableException.throwIfAny(obstacle());
        try {
            Nd4j.getBackend();
        } catch (LinkageError e) {
            throw NativeCode.failure("ND4J", e, "ND4J did not load: " + ExceptionUtils.getRootCauseMessage(e));
        }
    }

    /** An ND4J array on the memory of a direct buffer, without a copy. */
    public static INDArray view(FloatBuffer values, long... sizes) {
        return Nd4j.create(Nd4j.createBuffer(new FloatPointer(values), values.remaining(), DataType.FLOAT), sizes);
    }
}
