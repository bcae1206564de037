package dev.tensormark.common.facts;

import java.util.List;
import java.util.Map;

/**
 * How another program reproduces a case.
 *
 * @param settings by the engine's own names
 * @param lines code that applies them, or steps in words
 */
public record EngineRecipe(Map<String, Object> settings, List<String> lines) {}
