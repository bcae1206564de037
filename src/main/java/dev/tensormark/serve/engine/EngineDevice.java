package dev.tensormark.serve.engine;

import dev.tensormark.serve.settings.EngineName;
import dev.tensormark.serve.settings.Settings;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A device as one engine sees it.
 *
 * @param version the engine's version, or null if the engine cannot be loaded
 * @param device the value for the {@code device} parameter
 * @param description the device's full name, or why it is unavailable
 */
public record EngineDevice(
        String engine, @Nullable String version, String device, boolean available, String description) {

    /** Every engine's devices. Loads the engines' native libraries. */
    public static List<EngineDevice> all() {
        return Stream.of(EngineName.values())
                .flatMap(name -> Engine.of(name).devices(Settings.ALL_DEVICES).stream())
                .toList();
    }
}
