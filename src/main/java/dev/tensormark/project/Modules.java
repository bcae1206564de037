package dev.tensormark.project;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * The benchmarks of one commit or jar.
 *
 * @param sides one for each module that has any, by the module's folder. There is at least one.
 * @param notBuilt the source files with benchmarks that none of the sides lists
 */
public record Modules(Map<String, Side> sides, List<String> notBuilt) {
    public Modules {
        sides = Collections.unmodifiableMap(new TreeMap<>(sides));
    }

    public static Modules of(Side only) {
        return new Modules(Map.of("", only), List.of());
    }

    /** How reports call it. All its sides have this name. */
    public String name() {
        return sides.values().iterator().next().name();
    }

    public Modules map(UnaryOperator<Side> change) {
        Map<String, Side> changed = new TreeMap<>(sides);
        changed.replaceAll((folder, side) -> change.apply(side));
        return new Modules(changed, notBuilt);
    }
}
