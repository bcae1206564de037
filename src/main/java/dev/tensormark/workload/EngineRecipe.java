package dev.tensormark.workload;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import java.util.Map;
import org.apiguardian.api.API;

/**
 * How another program reproduces a case.
 *
 * @param settings by the engine's own names
 * @param lines code that applies them, or steps in words
 */
@API(status = INTERNAL)
public record EngineRecipe(Map<String, Object> settings, List<String> lines) {}
