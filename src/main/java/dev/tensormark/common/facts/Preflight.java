package dev.tensormark.common.facts;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lets a runner check a workload's cases before it starts any fork. A benchmark names one with {@link CheckedBy}. */
public interface Preflight {
    /** Among the parameters of a case that shares the cores with other work of ours. */
    String BESIDE_OTHERS = "besideOthers";

    /**
     * Replaces the values that nobody chose where they do not suit the user's files. It comes before {@link #normalize}.
     *
     * @param chosen the names that the user set; the other values are defaults, or those of a built-in profile
     * @throws BadInputException if a value is wrong
     */
    default Map<String, String> fit(Map<String, String> params, Set<String> chosen) {
        return params;
    }

    /**
     * The usual spelling of each value, so that two spellings make one case. Does not depend on the devices present.
     *
     * @throws BadInputException if a value is wrong
     */
    Map<String, String> normalize(Map<String, String> params);

    /** As {@link #normalize}, for values that go to a fork as they are, and so must stand for just one case. */
    default Map<String, String> checkSingle(Map<String, String> params) {
        return normalize(params);
    }

    /** The cases that normalized values stand for on this machine: several, where a value means "all there are". */
    default List<Candidate> resolve(Map<String, String> params) {
        return List.of(new Candidate(params, null));
    }

    /** A rough guess at how long a call takes on a small machine, where that is long. It only serves to estimate a run's time. */
    default double guessSecondsACall(Map<String, String> params) {
        return 0;
    }

    /** A generous guess at a fork's memory. It only serves to say how many rivals can be alive together. */
    default long guessBytes(Map<String, String> params) {
        return 600L << 20;
    }

    /** Whether the fixture reports how long its set-up took, so that rivals must not set up at the same time. */
    default boolean timesItsSetUp() {
        return false;
    }

    /** Whether the fixture of this single-shot case can itself take turns with other such values of the parameter. */
    default boolean sharesAFork(String parameter, Map<String, String> params) {
        return false;
    }

    /** The same case with what {@code auto} is known to mean here spelt out, so that a profile need not time both. */
    default Map<String, String> spellOut(Map<String, String> params) {
        return params;
    }

    /** Sentences on how the answers of two cases differ, for a comparison of their speed. It may run both. */
    default List<String> contrast(Map<String, String> base, Map<String, String> next) {
        return List.of();
    }

    /** How a user's own program gets the case's settings, if that can be said. */
    default Optional<EngineRecipe> recipe(Map<String, String> params) {
        return Optional.empty();
    }

    /** The engines and devices that a user can demand, present or not. */
    default Set<String> requirableNames() {
        return Set.of();
    }

    /** Versions by name of the libraries that do the measured work. */
    default Map<String, String> libraryVersions() {
        return Map.of();
    }

    /**
     * SHA-256 digests of the user's files that the cases checked so far read, by the parameter value that names each. A
     * fixture must publish the digest of the file that it really read among its facts.
     */
    default Map<String, String> fileDigests() {
        return Map.of();
    }

    /** One concrete case, with the reason if it cannot run here. */
    record Candidate(Map<String, String> params, @Nullable String unavailable) {}
}
