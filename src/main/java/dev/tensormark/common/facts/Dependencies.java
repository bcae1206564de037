package dev.tensormark.common.facts;

import java.util.Map;

/** For a {@link Preflight} whose results depend on libraries or on the user's files. A run records them. */
public interface Dependencies {
    /**
     * SHA-256 digests of the user's files that the cases checked so far read, by the parameter value that names each. A
     * fixture must publish the digest of the file that it really read among its facts.
     */
    Map<String, String> fileDigests();

    /** Versions by name of the libraries that do the measured work. */
    default Map<String, String> libraryVersions() {
        return Map.of();
    }
}
