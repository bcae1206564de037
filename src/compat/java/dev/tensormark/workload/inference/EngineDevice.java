package dev.tensormark.workload.inference;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A device as one engine sees it.
 *
 * @deprecated Kept for programs that were written against it. Its code is now internal.
 */
@Deprecated
public record EngineDevice(
        String engine, @Nullable String version, String device, boolean available, String description) {
    public static List<EngineDevice> all() {
        return dev.tensormark.workload.inference.engine.EngineDevice.all().stream()
                .map(one ->
                        new EngineDevice(one.engine(), one.version(), one.device(), one.available(), one.description()))
                .toList();
    }
}
