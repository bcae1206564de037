package dev.tensormark.common.facts;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** For a {@link Preflight} whose cases need an engine, device or library that a machine may lack. */
public interface Availability {
    /** One concrete case, with the reason if it cannot run here. */
    record Candidate(Map<String, String> params, @Nullable String unavailable) {}

    /** The cases of a preflight that does not implement this run anywhere. */
    static Availability of(Preflight preflight) {
        return preflight instanceof Availability own ? own : params -> List.of(new Candidate(params, null));
    }

    /** The cases that normalized values stand for on this machine: several, where a value means "all there are". */
    List<Candidate> resolve(Map<String, String> params);

    /** The same case with what {@code auto} is known to mean here spelt out, so that a profile need not time both. */
    default Map<String, String> spellOut(Map<String, String> params) {
        return params;
    }

    /** The engines and devices that {@code --require} can name, present or not. */
    default Set<String> requirableNames() {
        return Set.of();
    }
}
