package dev.tensormark.workload.inference;

import java.util.Map;

/** Checks inference cases with streams and cameras. */
public final class CameraPreflight extends ServerPreflight {
    @Override
    ServerCase parse(Map<String, String> params) {
        return CameraCase.parse(params);
    }
}
