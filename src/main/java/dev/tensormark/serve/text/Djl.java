package dev.tensormark.serve.text;

import dev.tensormark.common.UnavailableException;
import java.util.List;

/** DJL's settings, which must be made before its first use in a JVM. */
public final class Djl {
    private Djl() {}

    /** Left alone, DJL reports its use to a server, and downloads native code for a GPU that it finds. */
    public static void keepOffline() {
        System.setProperty("ai.djl.offline", "true");
        System.setProperty("OPT_OUT_TRACKING", "true");
        System.setProperty("RUST_FLAVOR", "cpu");
        System.setProperty("PYTORCH_FLAVOR", "cpu");
        // These variables win over the property.
        for (String variable : List.of("DJL_OFFLINE", "OPT_OUT_TRACKING")) {
            if (System.getenv(variable) != null && !Boolean.parseBoolean(System.getenv(variable))) {
                throw new UnavailableException(variable + " would let DJL use the network. Unset it.");
            }
        }
    }
}
